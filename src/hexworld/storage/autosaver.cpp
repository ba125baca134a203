#include "hexworld/storage/autosaver.hpp"

#include <shoal/core/warning.hpp>

#include <charconv>

namespace shoal::detail::hex {
namespace {

/// With this many unsaved chunks a save starts early, since they cannot be released until it ends.
constexpr std::size_t early_save_chunks = 256;

constexpr std::string_view age_note = "shoal.age";

}  // namespace

Autosaver::Autosaver(JobSystem& jobs, ChunkStore& store, ChunkCache& cache, double seconds)
    : jobs_(jobs),
      store_(store),
      cache_(cache),
      interval_(static_cast<std::int64_t>(seconds * 1e9)),
      notes_(store.header().notes) {
    const std::string text = note(age_note);
    std::uint64_t age = 0;
    std::from_chars(text.data(), text.data() + text.size(), age);
    cache.set_age(age);
}

Autosaver::~Autosaver() {
    end_job();
    if (!store_.writes_file()) return;
    const bool is_known = reported_failure_at_ == cache_.edits();
    if (const Status saved = save_now(); !saved && !is_known) warn(saved.error().message);
}

void Autosaver::update() {
    if (job_ && !jobs_.finished(*job_)) return;
    end_job();
    const bool is_crowded = cache_.unsaved().size() >= early_save_chunks && failure_.empty();
    if (!has_changes() || (Timeline::now() - begun_at_ < interval_ && !is_crowded)) return;
    begin_save();
    job_ = jobs_.schedule_background([this] { outcome_ = store_.write(batch_); });
}

Status Autosaver::save_now() {
    end_job();
    note_age();
    if (!has_changes()) return {};
    begin_save();
    outcome_ = store_.write(batch_);
    end_save();
    if (!outcome_) reported_failure_at_ = cache_.edits();
    return outcome_;
}

void Autosaver::stop_writing() {
    end_job();
    store_.stop_writing();
}

// Growing older is no reason for a background save, so a settled world leaves the disk alone.
void Autosaver::note_age() { set_note(age_note, cache_.age() > 0 ? std::to_string(cache_.age()) : ""); }

void Autosaver::begin_save() {
    note_age();
    begun_at_ = Timeline::now();
    edits_in_batch_ = cache_.edits();
    batch_ = {.notes = std::exchange(unsaved_notes_, {})};
    for (const ResidentChunk* resident : cache_.unsaved())
        batch_.chunks.push_back({resident->index, resident->share, resident->sections});
}

void Autosaver::end_job() {
    if (!job_) return;
    const JobHandle job = *job_;
    job_.reset();
    jobs_.wait(job);
    end_save();
}

void Autosaver::end_save() {
    if (outcome_) {
        cache_.note_saved(edits_in_batch_);
        if (store_.writes_file()) saved_edits_ = edits_in_batch_;
    } else {
        unsaved_notes_.merge(batch_.notes);  // Newer values stay.
    }
    failure_ = outcome_ ? "" : outcome_.error().message;
    batch_ = {};
}

FileStats Autosaver::status() const { return {cache_.edits(), saved_edits_, failure_, store_.damage()}; }

void Autosaver::set_note(std::string_view name, std::string_view value) {
    if (note(name) != value) notes_[std::string(name)] = unsaved_notes_[std::string(name)] = value;
}

std::string Autosaver::note(std::string_view name) const {
    const auto found = notes_.find(name);
    return found == notes_.end() ? "" : found->second;
}

}  // namespace shoal::detail::hex
