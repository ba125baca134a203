#include "glue/net_runner/credentials.hpp"

#include <shoal/core/input_file.hpp>
#include <shoal/core/output_file.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/warning.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <random>

namespace shoal::detail::net_runner {
namespace {

/// 128 random bits, as a line of hex digits.
std::string random_identity() {
    std::random_device random;
    std::array<char, 34> line{};
    std::snprintf(line.data(), line.size(), "%08x%08x%08x%08x\n", random(), random(), random(), random());
    return line.data();
}

Result<std::string> read_or_make_identity() {
    namespace fs = std::filesystem;
#ifdef _WIN32
    const std::string variable = "LOCALAPPDATA";
#else
    const std::string variable = "XDG_STATE_HOME";
#endif
    const char* const state = std::getenv(variable.c_str());
    const char* const home = std::getenv("HOME");
    if (!(state && *state) && !(home && *home)) return Error{"neither " + variable + " nor HOME is set"};
    const fs::path folder = (state && *state ? native_path(state) : native_path(home) / ".local/state") / "shoal";
    const std::string path = path_text(folder / "identity");
    if (std::error_code error; !fs::exists(native_path(path), error)) {
        fs::create_directories(folder, error);
        fs::permissions(folder, fs::perms::owner_all, error);
        Result<OutputFile> file = OutputFile::create(path);
        if (!file) return file.error();
        file->write(random_identity());
        if (const Status written = std::move(*file).commit(); !written) return written.error();
    }
    Result<std::string> text = read_file(path, 4096);
    return text && text->size() < 16 ? Error{"'" + path + "' is too short; delete it"} : text;
}

}  // namespace

Result<Secret> find_secret(const OnlineOptions& options) {
    if (options.secret) return *options.secret;
    if (options.secret_file) return Secret::read(*options.secret_file);
    const char* const text = std::getenv("SHOAL_SECRET");
    if (!text) return Secret();
    // An empty variable is refused: it is more likely a mistake in a script than a wish for no secret.
    const Result<Secret> secret = Secret::parse(text);
    return secret ? secret : Error{"SHOAL_SECRET: " + secret.error().message};
}

std::string identity_for(const std::string& name) {
    if (name.empty()) return {};
    const Result<std::string> own = read_or_make_identity();
    if (!own) warn("a later run will not get this seat back: " + own.error().message);
    return own ? *own + " " + name : std::string();
}

}  // namespace shoal::detail::net_runner
