configure_file(tables.txt ${PROJECT_BINARY_DIR}/share/eeparity/psz-tables.txt COPYONLY)
