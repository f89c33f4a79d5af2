# What speed/measure_speed.py runs.
add_custom_target(benchmarks)
add_dependencies(benchmarks eeparity python)
if(EEP_HAVE_STANDIN)
  add_custom_command(OUTPUT scripted.elf DEPENDS speed/scripted.S VERBATIM
                     COMMAND ${EEP_MIPS_GCC} -march=r5900 -mabi=eabi -mgp64 -msingle-float -mno-abicalls -fno-pic
                             -nostdlib -static -no-pie -e mix ${CMAKE_CURRENT_SOURCE_DIR}/speed/scripted.S -o scripted.elf)
  add_custom_target(scripted_guest DEPENDS scripted.elf)
  add_dependencies(benchmarks standin standin_bench scripted_guest)
endif()
