#include "attacks/reconstruction/junctions.hpp"

#include "attacks/reconstruction/lines.hpp"
#include "base/parallel.hpp"
#include "stats/summaries.hpp"

namespace synthwatch::reconstruction {
namespace {

constexpr std::size_t fewest_searched = 24;
constexpr std::size_t most_searched = 96;
/// The line ends that are tried against each end.
constexpr std::size_t ends_searched = 48;

/// Points that are collinear with one anchor.
struct Alignment {
  Indices points;
  double surprise = 0;
};

Alignment best_alignment(const Scatter& scatter, std::size_t anchor, std::span<const std::uint32_t> nearby) {
  const Fan fan(scatter[anchor], scatter, nearby);
  Alignment best;
  Indices between;
  for (std::size_t far = 1; far < fan.size(); ++far) {
    between.clear();
    double total = 0;
    for (std::size_t point = 0; point < far; ++point) {
      const Fan::Projection projection = fan.project(point, far);
      if (projection.misfit > 1) continue;
      // A point beside either of the two fits any line through them.
      const double clear = std::min(std::abs(projection.along), std::abs(1 - projection.along));
      total += surprise(fan.offset(far), std::min(clear, 1.0));
      between.push_back(nearby[point]);
    }
    if (total <= best.surprise) continue;
    best = {{anchor, nearby[far]}, total};
    best.points.insert(best.points.end(), between.begin(), between.end());
  }
  return best;
}

std::vector<Line> find_lines(const Scatter& scatter, std::size_t searched) {
  const Neighbours neighbours = nearest_others(scatter.points, searched);
  std::vector<Alignment> alignments(scatter.size());
  parallel_blocks(scatter.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      alignments[i] = best_alignment(scatter, i, neighbours.rows.row(i));
  });
  // The least surprise is that of one fit among as many tries as there are neighbours.
  const double least = std::log(static_cast<double>(searched));
  std::vector<Line> lines;
  std::vector<bool> is_taken(scatter.size());
  for (const std::size_t anchor :
       ascending_order(tabulate(scatter.size(), [&](std::size_t i) { return -alignments[i].surprise; }))) {
    if (is_taken[anchor] || alignments[anchor].surprise < least) continue;
    for (const std::size_t point : alignments[anchor].points) is_taken[point] = true;
    lines.emplace_back(scatter, std::move(alignments[anchor].points));
  }
  return lines;
}

/// Line i has the ends 2i and 2i + 1.
std::size_t end_facing(const std::vector<Line>& lines, std::size_t line, double place) {
  return 2 * line + (lines[line].end_near(place) == lines[line].points.front() ? 0 : 1);
}

std::size_t point_at_end(const std::vector<Line>& lines, std::size_t end) {
  return end % 2 == 0 ? lines[end / 2].points.front() : lines[end / 2].points.back();
}

/// Line ends that point at one place.
struct Meeting {
  Indices ends;
  Position position;
  /// Ends that may belong to the same lines: they help to fix the place, but are no further evidence of it.
  Indices repeats;
};

void settle(Meeting& meeting, const std::vector<Line>& lines) {
  std::vector<const Line*> met;
  for (const Indices& ends : {meeting.ends, meeting.repeats}) {
    for (const std::size_t end : ends) met.push_back(&lines[end / 2]);
  }
  meeting.position = nearest_to_lines(met, std::move(meeting.position));
}

/// The largest set of lines that cross one line past one of its ends, all at the same place.
Meeting meeting_at(const std::vector<Line>& lines, std::size_t end,
                   std::span<const std::uint32_t> nearby_ends) {
  struct Arrival {
    std::size_t end;
    Crossing crossing;
    /// The variance of the crossing's place on our line.
    double variance;
  };
  const Line& line = lines[end / 2];
  std::vector<Arrival> arrivals;
  for (const std::size_t other : nearby_ends) {
    std::optional<Crossing> crossing = cross(line, lines[other / 2]);
    if (!crossing || end_facing(lines, end / 2, crossing->first_place) != end ||
        end_facing(lines, other / 2, crossing->second_place) != other) {
      continue;
    }
    const double variance =
        line.variance_at(crossing->first_place) + lines[other / 2].variance_at(crossing->second_place);
    arrivals.push_back({other, *crossing, variance / crossing->openness});
  }
  std::ranges::stable_sort(arrivals, {}, &Arrival::variance);

  Meeting best;
  for (std::size_t first = 0; first + best.ends.size() <= arrivals.size() && first < arrivals.size();
       ++first) {
    Indices ends{end, arrivals[first].end};
    for (const Arrival& arrival : std::span(arrivals).subspan(first + 1)) {
      const double apart = arrival.crossing.first_place - arrivals[first].crossing.first_place;
      if (misfit(apart * apart, arrival.variance + arrivals[first].variance, 1) > 2) continue;
      // Two pieces of one line do not cross, and count once.
      const auto crosses = [&](std::size_t met) {
        return cross(lines[met / 2], lines[arrival.end / 2]).has_value();
      };
      if (std::all_of(ends.begin() + 1, ends.end(), crosses)) ends.push_back(arrival.end);
    }
    if (ends.size() > best.ends.size()) best = {ends, arrivals[first].crossing.position};
  }
  return best;
}

/// The meetings of two or more lines, largest first. A line's end leads to one real row, so the largest
/// meeting that it is part of takes it.
std::vector<Meeting> find_meetings(const Scatter& scatter, const std::vector<Line>& lines) {
  const Indices end_points =
      tabulate(2 * lines.size(), [&](std::size_t end) { return point_at_end(lines, end); });
  const Neighbours nearby = nearest_others(scatter.points.take(end_points), ends_searched);
  std::vector<Meeting> proposed(end_points.size());
  parallel_blocks(proposed.size(), 64, [&](std::size_t begin, std::size_t past) {
    for (std::size_t end = begin; end < past; ++end)
      proposed[end] = meeting_at(lines, end, nearby.rows.row(end));
  });
  std::vector<Meeting> meetings;
  std::vector<bool> is_taken(proposed.size());
  for (const std::size_t end : ascending_order(tabulate(
           proposed.size(), [&](std::size_t i) { return -static_cast<double>(proposed[i].ends.size()); }))) {
    Meeting& meeting = proposed[end];
    std::erase_if(meeting.ends, [&](std::size_t other) { return is_taken[other]; });
    if (is_taken[end] || meeting.ends.size() < 2) continue;
    for (const std::size_t other : meeting.ends) is_taken[other] = true;
    settle(meeting, lines);
    meetings.push_back(std::move(meeting));
  }
  return meetings;
}

/// Whether a position is where the meeting's lines run, as far as rounding lets one tell.
bool runs_through(const Meeting& meeting, const std::vector<Line>& lines, std::span<const double> position) {
  // The position has an error of its own.
  return std::ranges::all_of(meeting.ends,
                             [&](std::size_t end) { return lines[end / 2].misfit_of(position) <= 2; });
}

/// Pieces of the same lines meet again at the same real row. The larger meeting takes them in.
void merge_repeats(const BlendSpace& space, const std::vector<Line>& lines, std::vector<Meeting>& meetings) {
  const Neighbours nearby = nearest_others(space.points(positions_of(space, meetings)), 4);
  for (std::size_t i = 0; i < meetings.size(); ++i) {
    for (const std::size_t other : nearby.rows.row(i)) {
      Meeting& larger = meetings[other];
      if (other > i || larger.ends.empty() || !runs_through(meetings[i], lines, larger.position)) continue;
      larger.repeats.insert(larger.repeats.end(), meetings[i].ends.begin(), meetings[i].ends.end());
      meetings[i].ends.clear();
      break;
    }
  }
  std::erase_if(meetings, [](const Meeting& meeting) { return meeting.ends.empty(); });
}

/// Two rows are no evidence of a line, unless they point at a place that is already known.
std::optional<Line> pair_pointing_at(const Meeting& meeting, const std::vector<Line>& lines,
                                     const Scatter& scatter, std::span<const std::uint32_t> nearby) {
  const Fan fan(meeting.position, scatter, nearby);
  const double least = 2 * std::log(static_cast<double>(nearby.size()));
  for (std::size_t far = 1; far < fan.size(); ++far) {
    for (std::size_t point = 0; point < far; ++point) {
      const auto [along, fit] = fan.project(point, far);
      if (!(fit <= 2) || along <= 0 || along >= 1 ||
          surprise(fan.offset(far), std::min(along, 1 - along)) < least)
        continue;
      Line pair(scatter, {nearby[point], nearby[far]});
      const auto crosses = [&](std::size_t end) { return cross(lines[end / 2], pair).has_value(); };
      if (std::ranges::all_of(meeting.ends, crosses)) return pair;
    }
  }
  return std::nullopt;
}

void add_third_lines(const BlendSpace& space, const Scatter& scatter, std::size_t searched,
                     std::vector<Line>& lines, std::vector<Meeting>& meetings) {
  const Neighbours nearby = nearest(space.points(positions_of(space, meetings)), scatter.points, searched);
  std::vector<std::optional<Line>> pairs(meetings.size());
  parallel_for(meetings.size(), [&](std::size_t i) {
    if (meetings[i].ends.size() == 2)
      pairs[i] = pair_pointing_at(meetings[i], lines, scatter, nearby.rows.row(i));
  });
  for (std::size_t i = 0; i < meetings.size(); ++i) {
    std::optional<Line>& pair = pairs[i];
    if (!pair) continue;
    lines.push_back(std::move(*pair));
    meetings[i].ends.push_back(
        end_facing(lines, lines.size() - 1, lines.back().place_of(meetings[i].position)));
  }
}

}  // namespace

std::vector<Junction> find_junctions(const BlendSpace& space, const Scatter& scatter, std::size_t k,
                                     double rows_per_seed) {
  const auto searched = static_cast<std::size_t>(
      std::clamp<double>(2 * static_cast<double>(k) * rows_per_seed, fewest_searched, most_searched));
  std::vector<Line> lines = find_lines(scatter, searched);
  if (lines.empty()) return {};
  std::vector<Meeting> meetings = find_meetings(scatter, lines);
  if (meetings.empty()) return {};
  merge_repeats(space, lines, meetings);
  add_third_lines(space, scatter, searched, lines, meetings);
  std::vector<Junction> junctions;
  for (Meeting& meeting : meetings) {
    const Indices witnesses = tabulate(meeting.ends.size(), [&](std::size_t i) {
      return scatter.rows[point_at_end(lines, meeting.ends[i])][0];
    });
    settle(meeting, lines);
    junctions.push_back({space.snapped(meeting.position), witnesses});
  }
  return junctions;
}

Frame recon_smote(const BlendSpace& space, const Frame& release, std::vector<Junction> junctions) {
  constexpr std::size_t fewest_lines = 3;
  std::erase_if(junctions, [](const Junction& junction) { return junction.lines() < fewest_lines; });
  return without_twins(rows_of(space, junctions, release));
}

}  // namespace synthwatch::reconstruction
