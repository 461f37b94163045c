#include "io/live/watched_places.h"

#include <utility>

namespace weir::detail {
namespace {

/// As release 0.1 saved it.
struct FirstWatchedFile {
  std::optional<std::pair<std::int64_t, Timestamp>> finishedAs;
  std::string position;
};
WEIR_FIELDS(FirstWatchedFile, finishedAs, position);

}  // namespace

WatchedPlaces loadWatchedPlaces(Checkpoint& checkpoint) {
  using FirstPlaces = std::map<std::string, FirstWatchedFile>;
  if (!checkpoint.nextIs<FirstPlaces>()) return checkpoint.take<WatchedPlaces>();
  WatchedPlaces places;
  for (auto& [name, file] : checkpoint.take<FirstPlaces>())
    places[name] = {.position = std::move(file.position), .hasEnded = file.finishedAs.has_value()};
  return places;
}

std::vector<KnownFile> knownFilesOf(const WatchedPlaces& places) {
  std::vector<KnownFile> known;
  known.reserve(places.size());
  for (const auto& [name, file] : places) {
    // A header or half a line is how any file might start, and there is no place in it to keep.
    const bool hasRecords =
        file.isBegun() && (file.borrowsHeader || file.print.size > file.header.size());
    known.push_back({name, hasRecords ? file.print : FilePrint{file.print.stamp}});
  }
  return known;
}

WatchedPlaces placesAfter(const WatchedPlaces& places, const Survey& survey) {
  WatchedPlaces after;
  std::map<std::string_view, bool> hasMoved;
  for (std::size_t i = 0; const auto& [name, place] : places) {
    const std::optional<Sighting>& sighting = survey.sightings[i++];
    hasMoved[name] = sighting.has_value();
    if (!sighting) continue;
    const ListedFile& file = survey.files[sighting->file];
    WatchedFile& moved = after[file.name] = place;
    moved.print.stamp = file.stamp;
    if (sighting->fit != Sighting::Fit::Shorter) continue;
    // Its print is taken anew when it is read.
    moved.cutShort = true;
    moved.print = {file.stamp};
    moved.readAs.reset();
  }
  for (std::size_t i = 0; i < survey.files.size(); ++i) {
    const ListedFile& file = survey.files[i];
    const auto earlier = places.find(file.name);
    if (survey.isKnown[i] || earlier == places.end()) continue;
    WatchedFile& place = after[file.name];
    if (!hasMoved[file.name]) place = earlier->second;
    // The writer of a file that has been truncated does not repeat its header.
    const bool isTruncated = earlier->second.print.stamp.inode == file.stamp.inode;
    if (isTruncated || !place.borrowsHeader)
      place.header = isTruncated ? earlier->second.header : "";
    place.print = {{file.stamp.inode}};
  }
  return after;
}

}  // namespace weir::detail
