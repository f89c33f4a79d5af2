# Someone else's project, which uses only the installed float library.
cmake_minimum_required(VERSION 3.21)
project(outside LANGUAGES C)
find_package(eeparity 1.0 REQUIRED)
add_executable(fifth fifth.c)
target_link_libraries(fifth PRIVATE eeparity::fpu)
