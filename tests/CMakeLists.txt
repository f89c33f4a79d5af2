# In each folder here, test_NAME.c is a CMocka program and test_NAME.py a unittest module that drives the
# built program; ctest knows both as FOLDER/NAME. The folder's other C files are linked into its CMocka
# programs. A folder whose tests need more built says so in fixtures.cmake, adding it to the target `tests`.
# A program or module in which any test skips shows as skipped. A test marked `alone` is FOLDER/NAME/TEST.
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
find_package(Python3 COMPONENTS Interpreter)
if(NOT CMOCKA_FOUND OR NOT Python3_FOUND)
  message(STATUS "CMocka or Python 3 is missing, so this build has no tests")
  return()
endif()

add_custom_target(tests)
add_dependencies(tests eeparity python)

add_library(eeparity_testing STATIC support/testing.c $<TARGET_OBJECTS:eeparity_core>)
target_link_libraries(eeparity_testing PUBLIC eeparity_core PkgConfig::CMOCKA)
target_compile_definitions(eeparity_testing PUBLIC EEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           EEP_BUILD_DIR="${PROJECT_BINARY_DIR}")
set(test_environment XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache EEP_BUILD_DIR=${PROJECT_BINARY_DIR} EEP_SANITIZE=$<BOOL:${EEP_SANITIZE}>
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support:${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)

execute_process(COMMAND ${Python3_EXECUTABLE} -c "import sys; print(sys.executable, end='')"
                OUTPUT_VARIABLE real_python)
# An empty virtual environment starts fast, whatever is installed in the user's Python.
set(test_python ${CMAKE_CURRENT_BINARY_DIR}/venv/bin/python3)
if(NOT EXISTS ${test_python})
  execute_process(COMMAND ${real_python} -m venv --clear --without-pip ${CMAKE_CURRENT_BINARY_DIR}/venv)
endif()
# Tests write no bytecode, so without this each of their many Python targets would compile the package again.
add_custom_command(TARGET tests POST_BUILD COMMAND ${real_python} -m compileall -q ${PROJECT_BINARY_DIR}/python)
set(package_python ${test_python})
if(EEP_SANITIZE)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so OUTPUT_VARIABLE asan_library
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(package_python ${CMAKE_CURRENT_BINARY_DIR}/python-with-asan)
  configure_file(support/sanitized/python.in ${package_python} @ONLY)
  list(APPEND test_environment EEPARITY_PYTHON=${package_python})
endif()

# `choice` is the environment variable that tells the command which of its tests to run.
function(eep_add_test name choice)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment};${choice}" SKIP_RETURN_CODE 77
                       TIMEOUT 1200)
  # The slowest start first, even before ctest has timed them.
  if(name MATCHES "^(install/install|python/target|bisect/experiments|run/)")
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endfunction()

eep_glob(test_files */test_*.c */test_*.py */*/test_*.c */*/test_*.py)
foreach(file ${test_files})
  file(RELATIVE_PATH relative ${CMAKE_CURRENT_SOURCE_DIR} ${file})
  string(REGEX MATCH "(.+)/test_([^/]+)\\.(c|py)$" _ ${relative})
  set(folder ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})
  string(MAKE_C_IDENTIFIER ${folder} prefix)
  if(CMAKE_MATCH_3 STREQUAL "py")
    file(STRINGS ${file} imports REGEX "(import|from) eeparity")
    if(imports OR folder STREQUAL "python")
      set(command ${package_python} ${file} -v)
    else()
      set(command ${test_python} ${file} -v)
    endif()
  else()
    if(NOT TARGET helpers_${prefix})
      eep_glob(helpers ${folder}/*.c)
      list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
      if(helpers)
        add_library(helpers_${prefix} STATIC ${helpers})
        target_link_libraries(helpers_${prefix} PUBLIC eeparity_testing)
      else()
        add_library(helpers_${prefix} ALIAS eeparity_testing)
      endif()
    endif()
    add_executable(test_${prefix}_${name} ${file})
    target_link_libraries(test_${prefix}_${name} PRIVATE helpers_${prefix})
    add_dependencies(tests test_${prefix}_${name})
    set(command test_${prefix}_${name})
  endif()
  file(READ ${file} text)
  string(REGEX MATCHALL "  alone\\([a-z0-9_]+|@(harness\\.)?alone\n( *@[^\n]*\n)* *(def|class) [A-Za-z0-9_]+" marks "${text}")
  set(others ",")
  foreach(mark ${marks})
    string(REGEX MATCH "[A-Za-z0-9_]+$" test "${mark}")
    string(REGEX REPLACE "^test_" "" short ${test})
    eep_add_test(${folder}/${name}/${short} EEP_TEST_ONLY=${test} ${command})
    string(APPEND others "${test},")
  endforeach()
  eep_add_test(${folder}/${name} EEP_TEST_EXCEPT=${others} ${command})
endforeach()

eep_glob(fixtures */fixtures.cmake */*/fixtures.cmake)
foreach(file ${fixtures})
  include(${file})
endforeach()
