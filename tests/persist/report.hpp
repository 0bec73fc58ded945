// What the public API says of a world, as text. It compiles against release 0.1.0 too, and names
// each field itself, so it shares nothing with the tables by which files are read.
#ifndef MOTES_TESTS_PERSIST_REPORT_HPP
#define MOTES_TESTS_PERSIST_REPORT_HPP

#include <motes/motes.h>

#include <sstream>
#include <string>
#include <vector>

// FNV-1a of the fields' bytes.
template <class... Fields>
uint64_t digest(const Fields &...fields) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char *>(&fields), sizeof fields), ...);
    uint64_t sum = 0xcbf29ce484222325;
    for (char byte : bytes) {
        sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
    return sum;
}

inline uint64_t digest_of(const motes_emitter_def &d) {
    return digest(
        d.shape, d.position, d.rotation, d.extent, d.inner_radius, d.outer_radius, d.height,
        d.reach, d.counts, d.spacing, d.jitter, d.density, d.geometry, d.count, d.rate, d.start,
        d.stop, d.prewarm, d.capacity, d.parent, d.triggers, d.inherit_color, d.velocity, d.speed,
        d.direction, d.spread, d.inherit_velocity, d.tumble, d.spin, d.life, d.radius, d.mass,
        d.opacity, d.color, d.channels, d.time_scale, d.priority, d.events, d.layers, d.agent.type,
        d.agent.goal_type, d.agent.goal, d.agent.reach, d.agent.geometry, d.agent.loop,
        d.agent.speed, d.agent.max_speed, d.agent.max_acceleration, d.agent.response_time,
        d.agent.neighbors, d.agent.range, d.agent.horizon, d.agent.spacing, d.agent.separation,
        d.agent.alignment, d.agent.cohesion, d.agent.seeking, d.contact_group, d.contact_mask,
        d.bursts, d.radius_over_life, d.opacity_over_life, d.color_over_life);
}

inline uint64_t digest_of(const motes_force_def &d) {
    return digest(d.type, d.acceleration, d.rate, d.wind, d.position, d.strength, d.axis, d.decay,
                  d.softening, d.scale, d.octaves, d.roughness, d.evolution, d.seed, d.max_speed,
                  d.geometry, d.inner_radius, d.outer_radius, d.layers);
}

inline uint64_t digest_of(const motes_collider_def &d) {
    return digest(d.type, d.position, d.rotation, d.normal, d.extent, d.radius, d.height,
                  d.container, d.geometry, d.velocity, d.angular_velocity, d.response,
                  d.restitution, d.friction, d.layers);
}

inline uint64_t digest_of(const motes_contacts_def &d) {
    return digest(d.restitution, d.friction, d.rolling, d.slump, d.substeps, d.lookahead,
                  d.bounce_speed, d.parting_speed, d.sleep_speed, d.sleep_time);
}

inline uint64_t digest_of(const motes_link_def &d) {
    return digest(d.type, d.a, d.b, d.anchor, d.axis, d.length, d.stiffness, d.damping, d.limits,
                  d.break_impulse);
}

inline uint64_t digest_of(const motes_time_def &d) {
    return digest(d.max_substeps, d.step_rate, d.max_frame, d.budget, d.scale, d.smoothing,
                  d.catch_up);
}

template <class Struct>
Struct output() {
    Struct value{};
    value.size = sizeof value;
    return value;
}

inline std::string report(const motes_world *world) {
    std::ostringstream text;
    auto stats = output<motes_world_stats>();
    auto time = output<motes_time_def>();
    auto contacts = output<motes_contacts_def>();
    motes_world_get_stats(world, &stats);
    motes_world_get_time(world, &time);
    text << "hash " << motes_world_hash(world) << "\nparticles " << stats.particles << " born "
         << stats.born << " at " << stats.time << "\ntime " << digest_of(time) << '\n';
    if (motes_world_get_contacts(world, &contacts) == MOTES_OK) {
        text << "contacts " << digest_of(contacts) << '\n';
    }
    for (uint64_t id = 1; id < 100; id++) {
        auto emitter = output<motes_emitter_def>();
        auto counts = output<motes_emitter_stats>();
        auto force = output<motes_force_def>();
        auto collider = output<motes_collider_def>();
        if (motes_emitter_get(world, {id}, &emitter) == MOTES_OK) {
            motes_emitter_get_stats(world, {id}, &counts);
            text << id << " emitter " << digest_of(emitter) << " particles " << counts.particles
                 << " born " << counts.born << '\n';
        } else if (motes_force_get(world, {id}, &force) == MOTES_OK) {
            text << id << " force " << digest_of(force) << '\n';
        } else if (motes_collider_get(world, {id}, &collider) == MOTES_OK) {
            text << id << " collider " << digest_of(collider) << '\n';
        }
    }
    uint64_t count = motes_links_count(world), sum = 0;
    std::vector<motes_link_def> links(count, output<motes_link_def>());
    motes_links_read(world, nullptr, links.data(), count, &count);
    for (const motes_link_def &link : links) {
        sum = digest(sum, digest_of(link));
    }
    text << "links " << count << ' ' << sum << '\n';
    return text.str();
}

#endif
