# libeeparity_fpu, static and shared. It needs only the C library, and `cmake -S fpu` builds it alone.
cmake_minimum_required(VERSION 3.21)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "")
  project(eeparity_fpu LANGUAGES C)
endif()
include(GNUInstallDirs)

get_filename_component(fpu_root ${CMAKE_CURRENT_SOURCE_DIR} DIRECTORY)
file(GLOB fpu_sources CONFIGURE_DEPENDS *.c)
add_library(eeparity_fpu STATIC ${fpu_sources})
add_library(eeparity_fpu_shared SHARED ${fpu_sources})
foreach(library eeparity_fpu eeparity_fpu_shared)
  target_include_directories(${library} PRIVATE ${fpu_root}
                             PUBLIC $<BUILD_INTERFACE:${fpu_root}/include>
                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE m)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME eeparity_fpu C_STANDARD 11 C_VISIBILITY_PRESET hidden
                        POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
endforeach()
set_target_properties(eeparity_fpu_shared PROPERTIES SOVERSION 1)
