#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace support {

/// A new folder that is removed with all it holds.
class TempFolder {
public:
    TempFolder() {
        if (!mkdtemp(path_.data())) throw std::runtime_error("cannot make " + path_);
    }
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::string path(const std::string& name = "") const { return path_ + "/" + name; }

    void write(const std::string& name, std::string_view text) const {
        std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
        std::ofstream(path(name)) << text;
    }

    std::string read(const std::string& name) const {
        std::ostringstream text;
        text << std::ifstream(path(name)).rdbuf();
        return text.str();
    }

    std::ptrdiff_t file_count() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

private:
    std::string path_ = (std::filesystem::temp_directory_path() / "shoal-test-XXXXXX").string();
};

}  // namespace support
