// Walkers on a level, beside Detour. It prints one JSON object.
//   navigation_bench routes LEVEL.obj COUNT RADIUS
//   navigation_bench motes|detour ROOMS DOOR COUNT GOALS WARMUP STEPS
// ROOMS is the number along each side, and GOALS is 0 for one of each walker's own.
#include "detour.hpp"

#include <chrono>
#include <cstdio>
#include <string>

namespace {

using namespace bench;

// Each walker has 1.5 times the time that Detour's route would take alone, and 10 s more.
void walk_routes(const Level &level, size_t count, float radius) {
    const Detour detour(level, radius);
    Journeys journeys;
    std::vector<float> allowed, taken(count, INFINITY);
    while (allowed.size() < count) {
        const motes_vec3 from = detour.random_point(), to = detour.random_point();
        const float length = detour.route_length(from, to);
        if (length < INFINITY) {
            journeys.starts.push_back(from);
            journeys.goals.push_back(to);
            allowed.push_back(1.5F * length / speed + 10);
        }
    }
    const Walkers walkers(level, radius);
    walkers.send(journeys);
    const float longest = *std::max_element(allowed.begin(), allowed.end());
    for (int tenths = 1; static_cast<float>(tenths) < 20 * longest; tenths++) {
        require(motes_world_step(walkers.world.get(), 6));
        const std::vector<motes_vec3> places = walkers.places();
        for (size_t i = 0; i < count; i++) {
            const motes_vec3 feet = {places[i].x, places[i].y - radius, places[i].z};
            if (distance(feet, journeys.goals[i]) < 2 * radius + 0.25F) {
                taken[i] = std::min(taken[i], static_cast<float>(tenths) / 10);
            }
        }
    }
    size_t in_time = 0;
    float worst = 0;
    for (size_t i = 0; i < count; i++) {
        in_time += taken[i] <= allowed[i];
        worst = std::max(worst, std::min(taken[i] / allowed[i], 99.0F));
        if (taken[i] > allowed[i]) {
            const motes_vec3 from = journeys.starts[i], to = journeys.goals[i],
                             at = walkers.places()[i];
            (void)std::fprintf(stderr, "late: from %g %g %g to %g %g %g, and at %g %g %g\n", from.x,
                               from.y, from.z, to.x, to.y, to.z, at.x, at.y, at.z);
        }
    }
    std::printf("{\"routes\": %zu, \"in_time\": %zu, \"worst_share\": %.3f}\n", count, in_time,
                worst);
}

// They start evenly spread over the rooms.
Journeys journeys_in_rooms(int side, size_t count, size_t goals) {
    std::mt19937 random(3); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const auto rooms = static_cast<size_t>(side) * static_cast<size_t>(side);
    const auto across = static_cast<size_t>(
        std::ceil(std::sqrt(static_cast<double>(count) / static_cast<double>(rooms))));
    const auto within = [&](size_t room_number, float x, float z) {
        const size_t column = room_number % static_cast<size_t>(side),
                     row = room_number / static_cast<size_t>(side);
        return motes_vec3{room * static_cast<float>(column) + 0.5F + (room - 1) * x, 0,
                          room * static_cast<float>(row) + 0.5F + (room - 1) * z};
    };
    Journeys journeys;
    for (size_t i = 0; i < count; i++) {
        const size_t column = i / rooms % across, row = i / rooms / across;
        const float x = static_cast<float>(column) + 0.3F + 0.4F * random_share(random);
        const float z = static_cast<float>(row) + 0.3F + 0.4F * random_share(random);
        journeys.starts.push_back(
            within(i % rooms, x / static_cast<float>(across), z / static_cast<float>(across)));
        const size_t goal_room = random() % rooms;
        const float goal_x = random_share(random);
        journeys.goals.push_back(goals == 0 || i < goals
                                     ? within(goal_room, goal_x, random_share(random))
                                     : journeys.goals[goal_room % goals]);
    }
    return journeys;
}

double seconds_now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

template <typename Crowd>
void cross_rooms(const std::vector<std::string> &words) {
    const int side = std::stoi(words.at(2)), warmup = std::stoi(words.at(6)),
              steps = std::stoi(words.at(7));
    const Journeys journeys =
        journeys_in_rooms(side, std::stoul(words.at(4)), std::stoul(words.at(5)));
    const double began = seconds_now();
    Crowd crowd(Level(side, std::stof(words.at(3))), 0.25F);
    const double building = seconds_now() - began;
    crowd.send(journeys);
    double total = 0, slowest = 0;
    for (int step = 0; step < warmup + steps; step++) {
        const double before = seconds_now();
        crowd.step();
        const double spent = seconds_now() - before;
        total += step < warmup ? 0 : spent;
        slowest = std::max(slowest, spent);
    }
    const std::vector<motes_vec3> places = crowd.places();
    double progress = 0;
    size_t arrived = 0;
    for (size_t i = 0; i < places.size(); i++) {
        progress += distance(journeys.starts[i], journeys.goals[i]) -
                    distance(places[i], journeys.goals[i]);
        arrived += distance(places[i], journeys.goals[i]) < 1;
    }
    std::printf("{\"seconds\": %.6g, \"slowest\": %.4g, \"building\": %.3g, \"progress\": %.4g, "
                "\"arrived\": %zu}\n",
                total / steps, slowest, building, progress / static_cast<double>(places.size()),
                arrived);
}

} // namespace

int main(int argc, char **argv) try {
    const std::vector<std::string> words(argv, argv + argc);
    if (words.at(1) == "routes") {
        walk_routes(Level(words.at(2).c_str()), std::stoul(words.at(3)), std::stof(words.at(4)));
    } else if (words[1] == "detour") {
        cross_rooms<DetourWalkers>(words);
    } else {
        cross_rooms<Walkers>(words);
    }
} catch (const std::exception &error) {
    (void)std::fprintf(stderr, "navigation_bench: %s (its source begins with the usage)\n",
                       error.what());
    return 1;
}
