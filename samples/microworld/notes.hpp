#pragma once

#include <sstream>

// A note in the world's file is a row of numbers, which read back with the same bits.
namespace microworld {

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

class NoteReader {
public:
    explicit NoteReader(const std::string& text) : stream_(text) { stream_.imbue(std::locale::classic()); }

    template <class... Numbers>
    NoteReader& operator()(Numbers&... numbers) {
        (stream_ >> ... >> numbers);
        return *this;
    }

    /// Whether all so far were there.
    explicit operator bool() const { return !stream_.fail(); }

private:
    std::istringstream stream_;
};

}  // namespace microworld
