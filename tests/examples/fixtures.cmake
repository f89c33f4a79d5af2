add_dependencies(tests example_area_port)
if(TARGET example_loot)
  add_dependencies(tests example_loot)
endif()
