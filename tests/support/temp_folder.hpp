#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace support {

/// A new folder that is removed with all it holds.
class TempFolder {
public:
    TempFolder() {
        std::random_device random;
        do path_ = (std::filesystem::temp_directory_path() / "shoal-test-").string() + std::to_string(random());
        while (!std::filesystem::create_directory(path_));
        std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
    }
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::string path(const std::string& name = "") const { return path_ + "/" + name; }

    void write(const std::string& name, std::string_view text) const {
        std::filesystem::create_directories(native(name).parent_path());
        std::ofstream(native(name), std::ios::binary) << text;
    }

    std::string read(const std::string& name) const {
        std::ostringstream text;
        text << std::ifstream(native(name), std::ios::binary).rdbuf();
        return text.str();
    }

    std::ptrdiff_t file_count() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

private:
    std::filesystem::path native(const std::string& name) const {
        const std::string text = path(name);
        return std::u8string(text.begin(), text.end());
    }

    std::string path_;
};

}  // namespace support
