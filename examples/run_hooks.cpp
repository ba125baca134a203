// A plugin with a file and with state outside the world tells the run of both, so that --save, --load and --replay
// treat them rightly.

#include <shoal/core.hpp>
#include <shoal/runner.hpp>

#include <memory>

using namespace shoal;

/// What a save holds of the diary.
struct DiaryPages {
    std::string text;
};
SHOAL_REFLECT(DiaryPages, text);

struct Diary {
    Status write() const {
        if (is_read_only) return {};
        Result<OutputFile> file = OutputFile::create(path);
        if (!file) return file.error();
        file->write(text);
        return std::move(*file).commit();
    }

    std::string path = "diary.txt";
    std::string text = {};
    bool is_read_only = false;
};

void build(App& app) {
    const auto diary = std::make_shared<Diary>();
    app.add_system("diary", [diary](const Time& time) { diary->text += "Day " + std::to_string(time.tick) + ".\n"; });

    RunHooks& hooks = app.run_hooks();
    hooks.protect(diary->path);
    hooks.add_state<DiaryPages>({.save = [diary] { return DiaryPages{diary->text}; },
                                 .load =
                                     [diary](const DiaryPages& pages) {
                                         diary->text = pages.text;
                                         return Status();
                                     }});
    hooks.on_read_only([diary] { diary->is_read_only = true; });
    hooks.on_close([diary] { return diary->write(); });
}

int main(int argc, char** argv) { return run_game(argc, argv, {.name = "diary", .build = build}); }
