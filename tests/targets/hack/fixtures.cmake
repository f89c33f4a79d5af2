# The .hack target as a library from outside: its own objects, and base/ for hashing, allocation and text.
# It can load only if all else that it uses is exported by the program.
add_library(hack_outside MODULE targets/hack/outside/entry.c
            "$<FILTER:$<TARGET_OBJECTS:eeparity_core>,INCLUDE,/(ref|targets|port)/hack/|/base/(hash|memory|text)>")
add_dependencies(hack_outside eeparity_core)
target_include_directories(hack_outside PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(hack_outside PRIVATE PkgConfig::DEPS unistring m)
target_link_options(hack_outside PRIVATE LINKER:-Bsymbolic)
add_dependencies(tests hack_outside)
