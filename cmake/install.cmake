# `cmake --install` and the .deb. Every path inside the installed tree is relative, so the tree can be moved.
include(CMakePackageConfigHelpers)

add_library(eeparity_shared SHARED)
target_link_libraries(eeparity_shared PRIVATE eeparity_core)
target_include_directories(eeparity_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(eeparity_shared PROPERTIES OUTPUT_NAME eeparity EXPORT_NAME eeparity SOVERSION 1)
set_target_properties(eeparity_fpu PROPERTIES EXPORT_NAME fpu)
set_target_properties(eeparity_fpu_shared PROPERTIES EXPORT_NAME fpu_shared)

# For a port or target library, which links against nothing.
add_library(eeparity_headers INTERFACE)
target_include_directories(eeparity_headers INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(eeparity_headers PROPERTIES EXPORT_NAME headers)

install(TARGETS eeparity)
install(TARGETS eeparity_shared eeparity_fpu eeparity_fpu_shared eeparity_headers EXPORT eeparity)
install(DIRECTORY include/eeparity TYPE INCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/eeparity TYPE DATA OPTIONAL)
install(FILES README.md LICENSE TYPE DOC OPTIONAL)
# The manual links to the headers.
install(DIRECTORY docs examples include TYPE DOC USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/eeparity)
install(EXPORT eeparity NAMESPACE eeparity:: FILE eeparityConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(generated/eeparityConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/generated/eeparityConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(eep_pkg_config name description libraries)
  configure_file(cmake/eeparity.pc.in generated/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/generated/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
eep_pkg_config(eeparity "An R5900 emulator, the Emotion Engine's floats and ports of level generators" -leeparity)
eep_pkg_config(eeparity-fpu "The Emotion Engine's floats" "-leeparity_fpu -lm")

# The program writes its own man page, from the tables that --help prints.
add_custom_command(OUTPUT generated/eeparity.1 COMMAND eeparity manual > generated/eeparity.1 DEPENDS eeparity)
add_custom_target(manual ALL DEPENDS generated/eeparity.1)
install(FILES ${PROJECT_BINARY_DIR}/generated/eeparity.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES cli/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME eeparity)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The eeparity authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.10), libsqlite3-0 (>= 3.35)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev") # for the native engine
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/prerm)
set(CPACK_STRIP_FILES ON)
include(CPack)
