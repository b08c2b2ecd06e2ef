# Every folder here is built against the SDK alone, exactly as a user's plugin is.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/relata")

file(GLOB projects CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(project IN LISTS projects)
  cmake_path(GET project PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

# `product` is everything but the tests.
add_custom_target(product)
add_dependencies(product relata_program)
get_directory_property(folders SUBDIRECTORIES)
foreach(folder IN LISTS folders)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL MODULE_LIBRARY)
      add_dependencies(product ${target})
      if(NOT PROJECT_IS_TOP_LEVEL)
        add_dependencies(relata ${target})  # A program that links the library finds the agents beside it.
      endif()
      install(TARGETS ${target} LIBRARY DESTINATION lib/relata)
    endif()
  endforeach()
endforeach()
