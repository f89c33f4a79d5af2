find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
eep_glob(inputs *.[ch] embed.py ../*.h ../engines/*.[ch] ../engines/*.def ../instructions/*.[ch] ../../fpu/*.h
         ../../base/*.h ../../include/eeparity/*.h)
add_custom_command(OUTPUT prelude.inc DEPENDS ${inputs} VERBATIM
                   COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/embed.py ${PROJECT_SOURCE_DIR} prelude.inc)
add_custom_target(native_prelude DEPENDS prelude.inc)
add_dependencies(eeparity_core native_prelude)
set_source_files_properties(source.c TARGET_DIRECTORY eeparity_core PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}
                            COMPILE_DEFINITIONS EEP_HOST="${CMAKE_SYSTEM_PROCESSOR}"
                            OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/prelude.inc)
