include(fusion.cmake)
