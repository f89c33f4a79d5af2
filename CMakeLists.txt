cmake_minimum_required(VERSION 3.21)
project(eeparity VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Checks whether a port does what the original PlayStation 2 code does")

option(EEP_WERROR "Treat compiler warnings as errors" OFF)
option(EEP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(EEP_FUZZ "Build the target `fuzzers`; needs Clang" OFF)
option(BUILD_TESTING "Define the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
                    -ffp-contract=off $<$<BOOL:${EEP_WERROR}>:-Werror>
                    $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>)
if(EEP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(EEP_FUZZ)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "EEP_FUZZ needs libFuzzer: configure a new folder with -DCMAKE_C_COMPILER=clang")
  endif()
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPS REQUIRED IMPORTED_TARGET sqlite3 zlib capstone libelf jansson libpng nettle libzip libzstd)

function(eep_glob variable)
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Everything but main(), compiled once for the program, the tests and the shared library.
eep_glob(core_sources base/*.c fpu/*.c emu/*.c emu/*/*.c diff/*.c corpus/*.c port/*/*.c ref/*.c ref/*/*.c reports/*.c
         bridge/*.c explore/*.c run/*.c bisect/*.c equiv/*.c targets/*.c targets/*/*.c cli/*.c)
list(FILTER core_sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(eeparity_core OBJECT ${core_sources})
target_include_directories(eeparity_core PUBLIC include .)
target_compile_definitions(eeparity_core PUBLIC EEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(eeparity_core PUBLIC PkgConfig::DEPS Threads::Threads ${CMAKE_DL_LIBS} unistring iberty m)
# libiberty is a static library, whose functions are not ours to export.
target_link_options(eeparity_core INTERFACE LINKER:--exclude-libs,libiberty.a)

# A run records which built-in port it checked, so that it is neither resumed nor merged with another.
eep_glob(port_sources port/*/*.[ch] fpu/*.[ch])
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${port_sources})
foreach(file ${port_sources})
  file(SHA256 ${file} file_hash)
  string(SHA256 port_hash "${port_hash}${file_hash}")
endforeach()
set_source_files_properties(run/identity.c PROPERTIES COMPILE_DEFINITIONS EEP_PORT_HASH="${port_hash}")

# The program exports the public functions, so a target library need not link against anything.
add_executable(eeparity cli/main.c)
target_link_libraries(eeparity PRIVATE eeparity_core)
set_target_properties(eeparity PROPERTIES ENABLE_EXPORTS ON)
file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/eeparity)
file(RELATIVE_PATH bin_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
set_property(SOURCE cli/home.c PROPERTY COMPILE_DEFINITIONS EEP_DATA_FROM_BIN="${data_from_bin}"
             EEP_BIN_FROM_LIB="${bin_from_lib}")

foreach(folder fpu emu/native standin targets/psz examples)
  add_subdirectory(${folder})
endforeach()
include(cmake/install.cmake)
add_subdirectory(python)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
