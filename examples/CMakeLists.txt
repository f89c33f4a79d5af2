# The examples see the public headers only, and link against nothing of eeparity's.
function(add_example name source)
  add_library(example_${name} MODULE ${source})
  target_include_directories(example_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(example_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
endfunction()

add_example(area_port area_port.c)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
target_link_libraries(example_area_port PRIVATE PkgConfig::JANSSON)

find_program(EEP_MIPS_GCC mipsel-linux-gnu-gcc)
if(EEP_MIPS_GCC)
  # The first line of flags is the PlayStation 2's ABI; the last keeps each function on the call stack.
  add_custom_command(OUTPUT loot.elf DEPENDS target/game.c VERBATIM
                     COMMAND ${EEP_MIPS_GCC} -march=r5900 -mabi=eabi -mgp64 -mlong32 -msingle-float -mhard-float
                             -mno-abicalls -fno-pic -ffreestanding -ffp-contract=off -G0
                             -nostdlib -static -no-pie -e open_chest
                             -O2 -fno-inline -fno-ipa-cp -fno-ipa-sra -fno-optimize-sibling-calls
                             ${CMAKE_CURRENT_SOURCE_DIR}/target/game.c -o loot.elf)
  add_custom_target(example_game DEPENDS loot.elf)
  add_example(loot target/loot.c)
  add_dependencies(example_loot example_game)
endif()
