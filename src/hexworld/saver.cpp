#include "hexworld/saver.hpp"

#include <shoal/core/warning.hpp>

#include <charconv>

namespace shoal::detail::hex {
namespace {

/// So many changed chunks are saved before their time, since they cannot be released until then.
constexpr std::size_t crowded_chunks = 256;

constexpr std::string_view age_note = "shoal.age";

}  // namespace

Saver::Saver(JobSystem& jobs, Archive& archive, ChunkTable& table, double seconds)
    : jobs_(jobs),
      archive_(archive),
      table_(table),
      interval_(static_cast<std::int64_t>(seconds * 1e9)),
      notes_(archive.header().notes) {
    const std::string text = note(age_note);
    std::uint64_t age = 0;
    std::from_chars(text.data(), text.data() + text.size(), age);
    table.set_age(age);
}

Saver::~Saver() {
    end_job();
    if (!archive_.writes_file()) return;
    const bool is_known = refused_at_ == table_.edits();
    if (const Status saved = save_now(); !saved && !is_known) warn(saved.error().message);
}

void Saver::update() {
    if (job_ && !jobs_.finished(*job_)) return;
    end_job();
    const bool is_crowded = table_.unsaved().size() >= crowded_chunks && failure_.empty();
    if (!has_changes() || (Timeline::now() - begun_at_ < interval_ && !is_crowded)) return;
    begin();
    job_ = jobs_.schedule_background([this] { outcome_ = archive_.store(changes_); });
}

Status Saver::save_now() {
    end_job();
    note_age();
    if (!has_changes()) return {};
    begin();
    outcome_ = archive_.store(changes_);
    end();
    if (!outcome_) refused_at_ = table_.edits();
    return outcome_;
}

void Saver::stop_writing() {
    end_job();
    archive_.stop_writing();
}

// Growing older is no reason for a background save, so a settled world leaves the disk alone.
void Saver::note_age() { set_note(age_note, table_.age() > 0 ? std::to_string(table_.age()) : ""); }

void Saver::begin() {
    note_age();
    begun_at_ = Timeline::now();
    edits_in_changes_ = table_.edits();
    changes_ = {.notes = std::exchange(unsaved_notes_, {})};
    for (const Resident* resident : table_.unsaved())
        changes_.chunks.push_back({resident->number, resident->share, resident->sections});
}

void Saver::end_job() {
    if (!job_) return;
    const JobHandle job = *job_;
    job_.reset();
    jobs_.wait(job);
    end();
}

void Saver::end() {
    if (outcome_) {
        table_.note_saved(edits_in_changes_);
        if (archive_.writes_file()) saved_edits_ = edits_in_changes_;
    } else {
        unsaved_notes_.merge(changes_.notes);  // Newer values stay.
    }
    failure_ = outcome_ ? "" : outcome_.error().message;
    changes_ = {};
}

FileStats Saver::status() const { return {table_.edits(), saved_edits_, failure_, archive_.damage()}; }

void Saver::set_note(std::string_view name, std::string_view value) {
    if (note(name) != value) notes_[std::string(name)] = unsaved_notes_[std::string(name)] = value;
}

std::string Saver::note(std::string_view name) const {
    const auto found = notes_.find(name);
    return found == notes_.end() ? "" : found->second;
}

}  // namespace shoal::detail::hex
