# The Python package. It loads libeeparity.so from its own folder, where that is a relative link to the library.
set(package ${CMAKE_CURRENT_BINARY_DIR}/eeparity)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} eeparity/*.py eeparity/py.typed)

# Copies rather than links, so that the package finds the library and keeps its bytecode out of the source tree.
foreach(file ${sources})
  add_custom_command(OUTPUT ${file} DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${file}
                     COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${file})
  list(APPEND copies ${CMAKE_CURRENT_BINARY_DIR}/${file})
endforeach()
add_custom_target(python ALL DEPENDS ${copies})
add_dependencies(python eeparity_shared)

# A module that has left the source tree must not stay importable.
file(GLOB stale ${package}/*.py)
list(REMOVE_ITEM stale ${copies})
file(REMOVE ${stale} ${package}/libeeparity.so)
file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ../../libeeparity.so ${package}/libeeparity.so SYMBOLIC)

set(installed ${CMAKE_INSTALL_PREFIX}/lib/python3/dist-packages/eeparity)
file(RELATIVE_PATH python_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${installed})
target_compile_definitions(eeparity_core PRIVATE EEP_PYTHON_FROM_BIN="${python_from_bin}")

file(RELATIVE_PATH library ${installed} ${CMAKE_INSTALL_FULL_LIBDIR}/libeeparity.so)
file(CREATE_LINK ${library} ${CMAKE_CURRENT_BINARY_DIR}/libeeparity.so SYMBOLIC)
install(FILES ${sources} ${CMAKE_CURRENT_BINARY_DIR}/libeeparity.so DESTINATION lib/python3/dist-packages/eeparity)
install(SCRIPT ${PROJECT_SOURCE_DIR}/cmake/install_pth.cmake)
