add_library(trouble MODULE ${CMAKE_CURRENT_LIST_DIR}/fixtures/trouble.c)
set_target_properties(trouble PROPERTIES PREFIX "" C_VISIBILITY_PRESET default)
add_dependencies(tests trouble)
if(EEP_MIPS_GCC)
  set(source ${CMAKE_CURRENT_LIST_DIR}/fixtures/edges.c)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/run)
  add_custom_command(OUTPUT run/edges.elf DEPENDS ${source} VERBATIM
                     COMMAND ${EEP_MIPS_GCC} -march=r5900 -mabi=n32 -msingle-float -mhard-float -mno-abicalls -fno-pic
                             -ffreestanding -fwrapv -G0 -O2 -nostdlib -static -no-pie
                             -Wl,-Ttext-segment=0x100000,-e,side ${source} -o run/edges.elf)
  add_custom_target(edges_guest DEPENDS run/edges.elf)
  add_dependencies(tests edges_guest)
endif()
