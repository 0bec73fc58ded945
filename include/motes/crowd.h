/* Agents: particles that choose their own velocity at each step.
 *
 * An emitter's particles are agents if its def has an `agent.type`. Their goals, preferred
 * velocities and headings are attributes (particles.h). navigation.h lets walkers find routes. */
#ifndef MOTES_CROWD_H
#define MOTES_CROWD_H

#include <motes/geometry.h>

#define MOTES_MAX_AGENT_NEIGHBORS 32
/* The most that a world's emitters of agents may have room for. */
#define MOTES_MAX_AGENTS 100000000u
/* For a setting whose default depends on the agent's type or size. */
#define MOTES_AGENT_DEFAULT (-1.0f)

/* An agent heeds those of its own type, from any emitter, and the colliders that can stop it. */
typedef enum motes_agent_type {
    MOTES_AGENT_NONE = 0,
    MOTES_AGENT_WALKER = 1, /* avoids others in the x-z plane, and follows the ground */
    MOTES_AGENT_FLOCK = 2   /* keeps with others, in three dimensions */
} motes_agent_type;

typedef enum motes_goal_type {
    /* A walker stands and a flock flies on, but for MOTES_PREFERRED_VELOCITY. */
    MOTES_GOAL_NONE = 0,
    MOTES_GOAL_POINT = 1,     /* `goal` */
    MOTES_GOAL_OFFSET = 2,    /* its birthplace plus `goal` */
    MOTES_GOAL_MIRROR = 3,    /* its birthplace, mirrored through `goal` */
    MOTES_GOAL_WAYPOINTS = 4, /* the POINTS of `geometry` in turn, measured from `goal` */
    /* Along the VECTOR_GRID `geometry`, centred on `goal`. A vector of length 1 means `speed`. */
    MOTES_GOAL_FLOW = 5
} motes_goal_type;

/* The values of the attribute MOTES_GOAL_STATE. A new goal or position makes it UNDER_WAY. */
typedef enum motes_goal_state {
    MOTES_UNDER_WAY = 0,
    MOTES_ARRIVED = 1,
    MOTES_UNREACHABLE = 2 /* the walker makes for the nearest point that it can reach */
} motes_goal_state;

typedef struct motes_agent_def {
    /* These two cannot be changed once the emitter has been added. */
    uint32_t type;      /* a motes_agent_type. Default MOTES_AGENT_NONE */
    uint32_t goal_type; /* a motes_goal_type. Default MOTES_GOAL_NONE */
    motes_vec3 goal;
    float reach; /* a waypoint is passed, and a bird arrives, this near, m. Default 1 */
    motes_geometry geometry;
    uint32_t loop; /* 1 goes on from the last waypoint to the first. Default 0 */

    /* m/s, when nothing is in the way. MOTES_AGENT_DEFAULT is 1.34 for a walker and 1 for a bird.
     */
    motes_range speed;
    float max_speed; /* at least speed.max; 0 (default) for twice that */
    /* m/s^2. A walker exceeds it only where it would otherwise overlap another. Default INFINITY */
    float max_acceleration;
    /* Seconds: it slows so as to stay this far from a wall, and a walker from its last goal. A
     * flock regains its speed in about this time. Default 0.5 */
    float response_time;

    uint32_t neighbors; /* about how many of the nearest it heeds. Default 10 */
    float range;        /* how far off they may be, m. Default 15 */
    float horizon;      /* how far ahead a walker plans, s. Default 5 */

    /* Flocks only. */
    float spacing;    /* neighbours push within this distance, m. Default 1 */
    float separation; /* the push of each at no distance, m/s^2. Default 10 */
    float alignment;  /* the rate at which it takes on their mean velocity, 1/s. Default 2 */
    float cohesion;   /* the pull for each metre to their centre, 1/s^2. Default 1 */
    float seeking;    /* the weight of its goal against its heading. Default 0.5 */

    /* Walkers only. Lengths of MOTES_AGENT_DEFAULT suit a person if the emitter's largest radius is
     * from 0.1 to 0.6 m, and are in proportion beyond that. */
    float step_height; /* the most that it steps up or down, m. Default 0.4 */
    float height;      /* the headroom that it needs, m. Default 1.8 */
    float max_slope;   /* radians, up to 85 degrees. Default 45 degrees */
    /* Scales the room that it wants ahead. 1 (default) slows it in a crowd as people slow, and with
     * 0 only those in its way do. */
    float personal_space;
} motes_agent_def;

#endif
