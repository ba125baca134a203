#pragma once

#include <sstream>

// A note in the world's file is a row of numbers, which read back with the same bits.
namespace microworld {

/// Writes numbers as the text of a note.
class NoteWriter {
public:
    NoteWriter() {
        stream_.imbue(std::locale::classic());
        stream_.precision(9);
    }

    template <class... Numbers>
    NoteWriter& operator()(Numbers... numbers) {
        ((stream_ << numbers << ' '), ...);
        return *this;
    }

    std::string_view text() const { return stream_.view(); }

private:
    std::ostringstream stream_;
};

/// Reads the numbers that a NoteWriter wrote.
class NoteReader {
public:
    explicit NoteReader(const std::string& text) : stream_(text) { stream_.imbue(std::locale::classic()); }

    template <class... Numbers>
    NoteReader& operator()(Numbers&... numbers) {
        (stream_ >> ... >> numbers);
        return *this;
    }

    /// Whether every number that was asked for has been read.
    explicit operator bool() const { return !stream_.fail(); }

private:
    std::istringstream stream_;
};

}  // namespace microworld
