# The extension module. In a build tree, the package stands ready to import in python/.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB bindings CONFIGURE_DEPENDS apps/python/native/*.cpp)
nanobind_add_module(bayesat_python NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP ${bindings})
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(nanobind-static PRIVATE -w)
target_link_libraries(bayesat_python PRIVATE bayesat_cli)
target_link_options(bayesat_python PRIVATE LINKER:--exclude-libs,ALL)
target_compile_definitions(bayesat_python PRIVATE BAYESAT_VERSION="${PROJECT_VERSION}")

set(package ${PROJECT_BINARY_DIR}/python/bayesat)
set_target_properties(bayesat_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules RELATIVE ${PROJECT_SOURCE_DIR}/apps/python/bayesat CONFIGURE_DEPENDS apps/python/bayesat/*)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/apps/python/bayesat/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS bayesat_python LIBRARY DESTINATION bayesat)
  install(TARGETS bayesat bayesat-check RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
