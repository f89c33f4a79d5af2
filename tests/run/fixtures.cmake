add_library(trouble MODULE ${CMAKE_CURRENT_LIST_DIR}/fixtures/trouble.c)
set_target_properties(trouble PROPERTIES PREFIX "" C_VISIBILITY_PRESET default)
add_dependencies(tests trouble)
