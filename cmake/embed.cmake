# shoal_embed_text(<target> <file>)
#
# Builds a text file into a target: in its sources, #include "<file>.inc" is the text as a string literal.
function(shoal_embed_text target file)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT embedded/${file}.inc CONTENT "R\"shoal_text(@text@)shoal_text\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
