shoal_module(assets accessors.cpp baked_model.cpp clip_baker.cpp faults.cpp gltf_file.cpp gltf_materials.cpp
             gltf_model.cpp gltf_primitive.cpp gltf_rig.cpp gltf_schema.cpp images.cpp jpeg.cpp mesh.cpp model.cpp
             rig.cpp)
