# Builds files into a program, or puts them beside it. The installed package has these functions too.

# shoal_embed_text(<target> <file>)
#
# In the target's sources, #include "<file>.inc" is the file's text as a string literal.
function(shoal_embed_text target file)
    file(READ ${file} text)
    _shoal_embed(${target} ${file} "R\"shoal_text(@text@)shoal_text\"")
endfunction()

# shoal_embed_bytes(<target> <file>)
#
# In the target's sources, #include "<file>.inc" is the file's bytes as a list of numbers, for an array of unsigned char.
function(shoal_embed_bytes target file)
    file(READ ${file} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," numbers "${digits}")
    _shoal_embed(${target} ${file} "@numbers@")
endfunction()

# shoal_assets(<target> <folder>)
#
# Links the folder to the one beside the program in which `asset_path` looks.
function(shoal_assets target folder)
    cmake_path(ABSOLUTE_PATH folder)
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
                       COMMAND ${CMAKE_COMMAND} -E create_symlink ${folder} $<TARGET_FILE_DIR:${target}>/assets)
endfunction()

function(_shoal_embed target file pattern)
    file(CONFIGURE OUTPUT embedded/${file}.inc CONTENT "${pattern}\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
