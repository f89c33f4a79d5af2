# eeparity_faulty is the program with the catalogue's faults in its port. Its copies of the port's files come
# before the library, so the linker never takes the library's own.
set(planted area.c dungeon.c field.c furnish.c ground.c hills.c landmarks.c layout.c scatter.c sites.c)
list(TRANSFORM planted PREPEND ${PROJECT_SOURCE_DIR}/port/hack/ OUTPUT_VARIABLE unplanted)
list(APPEND planted shared.c)
list(TRANSFORM planted PREPEND ${CMAKE_CURRENT_BINARY_DIR}/faulty/)
add_custom_command(OUTPUT ${planted} VERBATIM
                   DEPENDS ${CMAKE_CURRENT_LIST_DIR}/faults.py ${unplanted} ${PROJECT_SOURCE_DIR}/targets/hack/shared.c
                   COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/faults.py ${PROJECT_SOURCE_DIR}
                           ${CMAKE_CURRENT_BINARY_DIR}/faulty)
add_executable(eeparity_faulty ${planted} $<TARGET_OBJECTS:eeparity>)
target_compile_options(eeparity_faulty PRIVATE -w -O1)
target_link_libraries(eeparity_faulty PRIVATE eeparity_testing)
# It finds the stand-in disc as the real program does: beside itself.
set_target_properties(eeparity_faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(eeparity_faulty eeparity)
add_dependencies(tests eeparity_faulty)

find_program(EEP_MIPS_GCC mipsel-linux-gnu-gcc)
if(EEP_MIPS_GCC)
  add_custom_command(OUTPUT inlined.elf DEPENDS ${CMAKE_CURRENT_LIST_DIR}/fixtures/inlined.S VERBATIM
                     COMMAND ${EEP_MIPS_GCC} -march=r5900 -mabi=eabi -mgp64 -msingle-float -mno-abicalls -fno-pic -G0
                             -nostdlib -static -no-pie -e calls ${CMAKE_CURRENT_LIST_DIR}/fixtures/inlined.S
                             -o inlined.elf)
  add_library(inlined MODULE ${CMAKE_CURRENT_LIST_DIR}/fixtures/inlined.c inlined.elf)
  target_include_directories(inlined PRIVATE ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(inlined PROPERTIES PREFIX "")
  add_dependencies(tests inlined)
endif()
