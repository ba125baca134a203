shoal_add_python_module(_native PACKAGE shoal SOURCES catalog.cpp LINK sample_program sample_tasks shoal::hexworld)
