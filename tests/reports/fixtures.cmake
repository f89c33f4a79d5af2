# A tiny target whose every result and instruction can be counted by hand.
set(toy ${CMAKE_CURRENT_LIST_DIR}/toy)
if(EEP_MIPS_GCC)
  add_custom_command(OUTPUT reports_toy.elf DEPENDS ${toy}/program.S
                     COMMAND ${EEP_MIPS_GCC} -march=r5900 -mabi=eabi -mgp64 -mlong32 -msingle-float -fno-pic
                             -mno-abicalls -nostdlib -static -no-pie -Wl,-Ttext=0x100000,-e,sum,--build-id=none,-N
                             -Wl,--no-warn-rwx-segments ${toy}/program.S -o reports_toy.elf)
  add_library(reports_toy MODULE ${toy}/target.c reports_toy.elf)
  target_include_directories(reports_toy PRIVATE ${PROJECT_SOURCE_DIR}/include)
  add_dependencies(tests reports_toy)
endif()
