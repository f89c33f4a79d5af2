# The stand-in discs, cross-compiled from this folder; docs/stand-in.md describes them. Targets, with what
# they write under the build folder:
#
#   standin         share/eeparity/standin/ (part of `all`)
#   standin_forms   standin-O0/, standin-large/, and for N = 2, 3, 4: standin-vN/, standin-vN.iso and
#                   standin-vN.symbol_addrs.txt
#   standin_bench   standin-bench/r5900.elf and standin-bench/mips32: the same generators at -O2, with the vector
#                   helpers, the C library and the stubs all in guest C (bench/). For equal arguments these two
#                   do the same work and give the same checksum, one as v0 and one on standard output, in hex:
#                     eeparity call --fpu manual r5900.elf bench_fields|bench_dungeons COUNT SEED
#                     qemu-mipsel mips32 fields|dungeons COUNT SEED
#
# main/ is the executable, gcmn/ the overlay, include/ the game's structures with their offsets asserted,
# tables/ the invented data, and tools/ what turns the tables into source and packs the files.
#
# The later forms differ from Infection's as the sequels do:
# - They are stripped and their sections have no names. STANDIN.ELF.syms lacks the room tables, and gives
#   Infection's sizes for eventAreaInfo and EditDungeon.
# - They have 127 story areas and 90 story dungeons, not 126 and 6. Event 125 has 15 floors.
# - DUNGEON points to its arrays, another save bit changes dungeon types, and events 71 and 47 have
#   substitute rows.
# - Volumes 3 and 4 take distances with sqrt.s. Volume 4's image understates its own size.
#
# These traps catch a careless harness:
# - SimGenerateCode has the RNG inlined, and globals are reached through $gp.
# - Objects write through a stubbed constructor's null result, at address 0x90.
# - WORLD::Generate sets a provisional start, and draws again after the real one.
# - It needs a global and a heap block that WORLD::Init made. But Init also leaves a mark in the WORLD, the
#   FIELD, the manager and the game, which must be cleared.
# - DUNGEON::Generate compares its index with the game object's, and refuses a volumeNum below oldestVolume.
# - A function that must always be stubbed begins with `break`.
# - sceVu0SubVector, fptodp and dptofp do real work in fields, though dungeons stub them.
# - Other overlays repeat names and addresses, and three names occur twice in the visible sections.
# - The second room tables' owners and the statue models have no symbol.
# - The overlay has code among its data, and the executable data among its code.
# - The C library uses lq, sq and MMI, and the vector library VU0.
# - Scene files come in five versions, with chains of up to 16 links, near-miss names and wrong size words.
#
# EEP_HAVE_STANDIN says whether these targets exist, and EEP_HAVE_STANDIN_ISO whether the images are made.
find_program(EEP_MIPS_GCC mipsel-linux-gnu-gcc)
find_program(EEP_GENISOIMAGE genisoimage)
find_package(Python3 3.10 COMPONENTS Interpreter)

set(EEP_HAVE_STANDIN OFF CACHE INTERNAL "")
set(EEP_HAVE_STANDIN_ISO OFF CACHE INTERNAL "")
if(NOT EEP_MIPS_GCC OR NOT Python3_FOUND)
  message(NOTICE "This build has no stand-in disc: it needs mipsel-linux-gnu-gcc and Python 3.10 or later. "
                 "Give eeparity a disc with --disc.")
  return()
endif()
set(EEP_HAVE_STANDIN ON CACHE INTERNAL "")
if(EEP_GENISOIMAGE)
  set(EEP_HAVE_STANDIN_ISO ON CACHE INTERNAL "")
else()
  message(STATUS "genisoimage is missing, so the later stand-in discs are folders only")
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(work ${CMAKE_CURRENT_BINARY_DIR})
set(python ${Python3_EXECUTABLE} -B)
eep_glob(headers include/* bench/*.h)
eep_glob(tool_inputs tools/*.py tables/*.tsv)
eep_glob(game_sources main/*.c main/*.S gcmn/*.c gcmn/*.S)

# The second line keeps every function whole, under its own name and on the call stack.
set(common_flags -std=gnu11 -ffreestanding -fno-pic -mno-abicalls -fno-math-errno -ffp-contract=off
    -fno-optimize-sibling-calls -fno-ipa-icf -fno-ipa-cp -fno-ipa-sra -fno-partial-inlining
    -fno-tree-loop-distribute-patterns -fno-stack-protector -fno-asynchronous-unwind-tables -mdivide-breaks
    -Wall -Wextra -Wshadow -Wmissing-prototypes $<$<BOOL:${EEP_WERROR}>:-Werror> -I${here}/include)
set(r5900 -march=r5900 -mabi=eabi -mgp64 -mlong32 -msingle-float -mhard-float)
set(link_flags -nostdlib -static -no-pie -Wl,--build-id=none,--no-warn-rwx-segments)

# standin_compile(LIST SET SOURCES file... FLAGS flag...) appends objects to LIST. A source in the folder gcmn/
# becomes part of the overlay.
function(standin_compile list set)
  cmake_parse_arguments(arg "" "" "SOURCES;FLAGS" ${ARGN})
  file(MAKE_DIRECTORY ${work}/${set})
  foreach(source ${arg_SOURCES})
    cmake_path(GET source STEM name)
    set(object ${work}/${set}/${name}.main.o)
    if(source MATCHES "/gcmn/[^/]*$")
      set(object ${work}/${set}/${name}.gcmn.o)
    endif()
    add_custom_command(OUTPUT ${object} DEPENDS ${source} ${headers} VERBATIM COMMAND_EXPAND_LISTS
                       COMMAND ${EEP_MIPS_GCC} ${common_flags} ${arg_FLAGS} -c ${source} -o ${object})
    list(APPEND ${list} ${object})
  endforeach()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

# standin_tables(LIST VOLUME PART...) appends assembler sources made from the tables to LIST.
function(standin_tables list volume)
  foreach(part ${ARGN})
    set(source ${work}/tables${volume}/${part}/tables_${part}.s)
    file(MAKE_DIRECTORY ${work}/tables${volume}/${part})
    add_custom_command(OUTPUT ${source} DEPENDS ${tool_inputs} VERBATIM
                       COMMAND ${python} ${here}/tools/emit_tables.py ${part} ${volume} ${source})
    list(APPEND ${list} ${source})
  endforeach()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

# standin_archive(LIST FOLDER [--large]) writes a disc's DATA.BIN and appends the object of its index to LIST.
function(standin_archive list folder)
  set(data ${PROJECT_BINARY_DIR}/${folder}/DATA)
  add_custom_command(OUTPUT ${data}/DATA.BIN ${work}/${list}.s DEPENDS ${tool_inputs} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E make_directory ${data}
                     COMMAND ${python} ${here}/tools/pack_archive.py ${data}/DATA.BIN ${work}/${list}.s ${ARGN})
  standin_compile(${list} index SOURCES ${work}/${list}.s FLAGS ${r5900})
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

# standin_disc(LIST FOLDER OVERLAY address OBJECTS file... [ARCHIVE file] [PACK option...] [ALSO file...]) links
# and packs a disc, and appends its files to LIST. ARCHIVE is copied in; ALSO is what else the options write.
function(standin_disc list folder)
  cmake_parse_arguments(arg "" "OVERLAY;ARCHIVE" "OBJECTS;PACK;ALSO" ${ARGN})
  cmake_path(GET folder FILENAME name)
  set(disc ${PROJECT_BINARY_DIR}/${folder})
  set(files ${disc}/STANDIN.ELF ${disc}/SYSTEM.CNF ${disc}/DATA/GCMN.PRG ${arg_ALSO})
  add_custom_command(OUTPUT ${files} DEPENDS ${arg_OBJECTS} ${here}/disc.ld ${tool_inputs} VERBATIM
                     COMMAND ${EEP_MIPS_GCC} ${link_flags} -Wl,--defsym=overlay_start=${arg_OVERLAY}
                             -T ${here}/disc.ld ${arg_OBJECTS} -o ${work}/${name}.linked
                     COMMAND ${python} ${here}/tools/pack_disc.py ${work}/${name}.linked ${disc} ${arg_PACK}
                     COMMENT "Packing ${folder}")
  if(arg_ARCHIVE)
    add_custom_command(OUTPUT ${disc}/DATA/DATA.BIN DEPENDS ${arg_ARCHIVE} VERBATIM
                       COMMAND ${CMAKE_COMMAND} -E copy ${arg_ARCHIVE} ${disc}/DATA/DATA.BIN)
  endif()
  set(${list} ${${list}} ${files} ${disc}/DATA/DATA.BIN PARENT_SCOPE)
endfunction()

# Small globals are reached through $gp; the overlay's own statics stay in the overlay.
set(disc_flags ${r5900} -G8 -mno-local-sdata)
set(infection_overlay 0x00400800)

standin_tables(infection_sources 1 main gcmn)
standin_compile(infection_tables tables1 SOURCES ${infection_sources} FLAGS ${r5900})
standin_compile(infection_code O2 SOURCES ${game_sources} FLAGS ${disc_flags} -O2)
standin_archive(small_index share/eeparity/standin)
standin_disc(main_disc share/eeparity/standin OVERLAY ${infection_overlay}
             OBJECTS ${infection_code} ${infection_tables} ${small_index})
add_custom_target(standin ALL DEPENDS ${main_disc})

set(small_archive ${PROJECT_BINARY_DIR}/share/eeparity/standin/DATA/DATA.BIN)
standin_compile(unoptimized_code O0 SOURCES ${game_sources} FLAGS ${disc_flags} -O0)
standin_disc(forms standin-O0 OVERLAY ${infection_overlay} ARCHIVE ${small_archive}
             OBJECTS ${unoptimized_code} ${infection_tables} ${small_index})
standin_archive(large_index standin-large --large)
standin_disc(forms standin-large OVERLAY ${infection_overlay} PACK --large
             OBJECTS ${infection_code} ${infection_tables} ${large_index})

# The later volumes compile only the files that differ from Infection's.
set(differing "/(world_man|dungeon|floor|room)\\.[^/]*$")
set(later_sources ${game_sources})
list(FILTER later_sources INCLUDE REGEX ${differing})
set(later_code ${infection_code})
list(FILTER later_code EXCLUDE REGEX "${differing}|/distance\\.[^/]*$")
standin_compile(later_code later SOURCES ${later_sources} FLAGS ${disc_flags} -O2 -DLATER_FORM=1)
standin_compile(hardware_root later SOURCES ${here}/gcmn/distance.c FLAGS ${disc_flags} -O2 -DHARDWARE_ROOT)

function(standin_later_disc volume overlay distance)
  set(disc ${PROJECT_BINARY_DIR}/standin-v${volume})
  standin_tables(sources ${volume} main gcmn)
  standin_compile(tables tables${volume} SOURCES ${sources} FLAGS ${r5900})
  standin_disc(outputs standin-v${volume} OVERLAY ${overlay} ARCHIVE ${small_archive}
               OBJECTS ${later_code} ${distance} ${tables} ${small_index}
               PACK --strip ${disc}.symbol_addrs.txt ALSO ${disc}/STANDIN.ELF.syms ${disc}.symbol_addrs.txt)
  if(EEP_HAVE_STANDIN_ISO)
    add_custom_command(OUTPUT ${disc}.iso DEPENDS ${outputs} VERBATIM
                       COMMAND ${python} ${here}/tools/pack_image.py ${EEP_GENISOIMAGE} ${disc} ${disc}.iso ${ARGN})
    list(APPEND outputs ${disc}.iso)
  endif()
  set(forms ${forms} ${outputs} PARENT_SCOPE)
endfunction()

standin_later_disc(2 0x00413800 ${work}/O2/distance.gcmn.o)
standin_later_disc(3 0x0040f200 ${hardware_root})
standin_later_disc(4 0x00301b00 ${hardware_root} --understate)
add_custom_target(standin_forms DEPENDS ${forms})
add_dependencies(standin_forms standin)

eep_glob(bench_sources bench/*.c bench/*.S gcmn/*.c main/*.c)
list(FILTER bench_sources EXCLUDE REGEX "/linux\\.c$")
standin_tables(bench_sources 1 bench)

function(standin_bench_program name entry)
  cmake_parse_arguments(arg "" "" "SOURCES;FLAGS" ${ARGN})
  set(program ${PROJECT_BINARY_DIR}/standin-bench/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/standin-bench)
  standin_compile(objects bench-${name} SOURCES ${bench_sources} ${infection_sources} ${arg_SOURCES}
                  FLAGS ${arg_FLAGS} -O2 -G0 -DPORTABLE=1)
  add_custom_command(OUTPUT ${program} DEPENDS ${objects} VERBATIM
                     COMMAND ${EEP_MIPS_GCC} ${link_flags} -e ${entry} ${objects} -o ${program})
  set(bench_programs ${bench_programs} ${program} PARENT_SCOPE)
endfunction()

standin_bench_program(r5900.elf bench_fields FLAGS ${r5900})
standin_bench_program(mips32 _start SOURCES ${here}/bench/linux.c FLAGS -march=mips32r2 -mabi=32 -mhard-float)
add_custom_target(standin_bench DEPENDS ${bench_programs})
add_dependencies(standin_bench standin)
