#include <shoal/core/output_file.hpp>

#include <cerrno>
#include <system_error>

#include "core/open_file.hpp"

#if defined(__unix__) || defined(__APPLE__)
#include <sys/stat.h>
#include <unistd.h>
#elif defined(_WIN32)
#include <io.h>
#endif

namespace shoal {
namespace {

namespace fs = std::filesystem;

Error cannot_write(std::string_view path, std::error_code cause) {
    return {detail::concat({"cannot write '", path, "': ", cause.message()})};
}

Error cannot_write(std::string_view path, int error) { return cannot_write(path, {error, std::generic_category()}); }

void remove_temporary(const std::string& temporary) {
    std::error_code ignored;
    fs::remove(native_path(temporary), ignored);
}

/// Forces a file's bytes onto the disk. Without that, a power cut could keep the rename and lose the bytes.
bool flush_to_disk([[maybe_unused]] std::FILE* file) {
#if defined(__unix__) || defined(__APPLE__)
    return fsync(fileno(file)) == 0;
#elif defined(_WIN32)
    return _commit(_fileno(file)) == 0;
#else
    return true;
#endif
}

/// A new stream on standard output or error, if `path` is the file that it was redirected to; otherwise null. Replacing
/// that file would lose the rest of the output.
std::FILE* join_standard_stream([[maybe_unused]] const std::string& path) {
#if defined(__unix__) || defined(__APPLE__)
    struct stat named{};
    if (stat(path.c_str(), &named) != 0) return nullptr;
    for (std::FILE* stream : {stdout, stderr}) {
        struct stat open{};
        if (fstat(fileno(stream), &open) != 0 || open.st_dev != named.st_dev || open.st_ino != named.st_ino) continue;
        std::fflush(stream);
        return fdopen(dup(fileno(stream)), "wb");
    }
#endif
    return nullptr;
}

}  // namespace

void OutputFile::Closer::operator()(std::FILE* file) const {
    std::fclose(file);
    if (!temporary.empty()) remove_temporary(temporary);
}

Result<OutputFile> OutputFile::create(std::string_view path) {
    if (path.empty()) return Error{"cannot write a file with an empty name"};
    OutputFile output;
    output.path_ = output.destination_ = path;
    output.file_.reset(join_standard_stream(output.path_));
    if (output.file_) return output;

    std::error_code ignored;
    const fs::path native = native_path(path);
    const fs::file_status status = fs::status(native, ignored);
    if (fs::is_directory(status)) return cannot_write(path, EISDIR);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        output.file_.reset(detail::open_file(native, detail::FileAccess::write));
        if (!output.file_) return cannot_write(path, errno);
        return output;
    }

    if (const std::u8string target = fs::canonical(native, ignored).u8string(); !target.empty())
        output.destination_.assign(target.begin(), target.end());
    for (int attempt = 0;; ++attempt) {
        std::string temporary = detail::concat({output.destination_, ".part", attempt});
        if (std::FILE* file = detail::open_file(native_path(temporary), detail::FileAccess::create)) {
            if (fs::exists(status)) fs::permissions(native_path(temporary), status.permissions(), ignored);
            output.file_ = {file, Closer{std::move(temporary)}};
            return output;
        }
        if (errno != EEXIST || attempt == 1000) return cannot_write(path, errno);
    }
}

void OutputFile::write(std::string_view bytes) {
    if (error_ == 0 && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) error_ = errno;
}

Status OutputFile::commit() && {
    const std::string temporary = file_.get_deleter().temporary;
    if (error_ == 0 && (std::fflush(file_.get()) != 0 || (!temporary.empty() && !flush_to_disk(file_.get()))))
        error_ = errno;
    if (std::fclose(file_.release()) != 0 && error_ == 0) error_ = errno;

    std::error_code cause(error_, std::generic_category());
    if (!temporary.empty()) {
        if (!cause) fs::rename(native_path(temporary), native_path(destination_), cause);
        if (cause) remove_temporary(temporary);
    }
    return cause ? Status(cannot_write(path_, cause)) : Status();
}

}  // namespace shoal
