/* motes inside an engine: it steps and exports on the host's own threads, and never calls OpenMP.
 */
#include <motes/motes.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORKERS = 3,
    STACK_SIZE = 512 * 1024, /* motes needs 128 KiB of it */
    MOST_SPARKS = 400000
};

/* The engine's job system, as small as one can be. The thread that submits a job helps with it. */
typedef struct pool {
    pthread_mutex_t lock;
    pthread_cond_t work_came, work_done;
    pthread_t workers[WORKERS];
    int worker_count;
    motes_task *task;
    void *context;
    uint32_t next, count, finished;
    uint64_t tasks_run;
    bool closing;
} pool;

/* Call with the lock held. */
static void take_tasks(pool *p) {
    while (p->next < p->count) {
        uint32_t index = p->next++;
        pthread_mutex_unlock(&p->lock);
        p->task(p->context, index);
        pthread_mutex_lock(&p->lock);
        p->tasks_run++;
        if (++p->finished == p->count) {
            pthread_cond_signal(&p->work_done);
        }
    }
}

static void *work(void *user) {
    pool *p = user;
    pthread_mutex_lock(&p->lock);
    for (take_tasks(p); !p->closing; take_tasks(p)) {
        pthread_cond_wait(&p->work_came, &p->lock);
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

/* This is all that motes asks of a job system. */
static void parallel_for(void *user, motes_task *task, void *context, uint32_t count) {
    pool *p = user;
    pthread_mutex_lock(&p->lock);
    p->task = task;
    p->context = context;
    p->count = count;
    p->next = p->finished = 0;
    pthread_cond_broadcast(&p->work_came);
    take_tasks(p);
    while (p->finished < count) {
        pthread_cond_wait(&p->work_done, &p->lock);
    }
    pthread_mutex_unlock(&p->lock);
}

static void open_pool(pool *p) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    while (p->worker_count < WORKERS &&
           pthread_create(&p->workers[p->worker_count], &attributes, work, p) == 0) {
        p->worker_count++;
    }
    pthread_attr_destroy(&attributes);
}

static void close_pool(pool *p) {
    pthread_mutex_lock(&p->lock);
    p->closing = true;
    pthread_cond_broadcast(&p->work_came);
    pthread_mutex_unlock(&p->lock);
    while (p->worker_count > 0) {
        pthread_join(p->workers[--p->worker_count], NULL);
    }
}

typedef struct vertex {
    motes_vec3 position;
    float radius;
    uint8_t color[4];
} vertex;

static const motes_vertex_field fields[] = {{MOTES_DRAW_POSITION, offsetof(vertex, position)},
                                            {MOTES_DRAW_RADIUS, offsetof(vertex, radius)},
                                            {MOTES_DRAW_RGBA8, offsetof(vertex, color)}};

typedef struct picture {
    vertex vertices[MOST_SPARKS]; /* in an engine, a mapped buffer */
    uint64_t count, hash;
    motes_bounds bounds;
} picture;

static bool add_sparks(motes_world *world) {
    motes_emitter_def sparks;
    motes_emitter_def_init(&sparks, sizeof sparks);
    sparks.count = 300000;
    sparks.rate = 100000;
    sparks.life = (motes_range){1, 2};
    sparks.radius = (motes_range){0.01f, 0.02f};
    sparks.velocity = (motes_vec3_range){{-2, 8, -2}, {2, 12, 2}};
    sparks.opacity_over_life = (motes_curve){2, {0, 1}, {1, 0}};
    motes_force_def gravity;
    motes_force_def_init(&gravity, sizeof gravity);
    return !motes_emitter_add(world, &sparks, NULL) && !motes_force_add(world, &gravity, NULL);
}

static bool play(const motes_world_def *def, picture *last) {
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = MOST_SPARKS;
    motes_export_def layout;
    motes_export_def_init(&layout, sizeof layout);
    layout.fields = fields;
    layout.field_count = sizeof fields / sizeof *fields;
    layout.stride = sizeof(vertex);
    layout.order = MOTES_ORDER_BACK_TO_FRONT;
    layout.eye = (motes_vec3){0, 2, 10};
    if (motes_export_scratch_size(&layout, MOST_SPARKS, &layout.scratch_size)) {
        return false;
    }
    layout.scratch = malloc(layout.scratch_size);

    motes_world *world = NULL;
    bool good = !motes_world_create(def, &world) && add_sparks(world);
    for (int frame = 0; frame < 10 && good; frame++) {
        good = !motes_world_advance(world, 1.0 / 50, NULL) &&
               !motes_particles_export(world, &query, &layout, last->vertices, &last->count,
                                       &last->bounds);
    }
    last->hash = motes_world_hash(world);
    motes_world_destroy(world);
    free(layout.scratch);
    return good;
}

int main(void) {
    static pool jobs = {.lock = PTHREAD_MUTEX_INITIALIZER,
                        .work_came = PTHREAD_COND_INITIALIZER,
                        .work_done = PTHREAD_COND_INITIALIZER};
    static picture alone, pooled;
    open_pool(&jobs);
    motes_time_def time;
    motes_time_def_init(&time, sizeof time);
    time.budget = 0; /* so that both runs take the same steps, however busy the machine is */
    motes_world_def def;
    motes_world_def_init(&def, sizeof def);
    def.time = &time;
    def.threads = 1;
    bool good = play(&def, &alone);
    def.threads = WORKERS + 1;
    def.parallel_for = (motes_parallel_for){parallel_for, &jobs};
    good = good && play(&def, &pooled);
    close_pool(&jobs);
    if (!good) {
        printf("%s\n", motes_error_message());
        return 1;
    }
    bool same = alone.hash == pooled.hash && alone.count == pooled.count &&
                memcmp((void *)alone.vertices, pooled.vertices, alone.count * sizeof(vertex)) == 0;
    printf("%llu vertices from %llu tasks, %s one thread's\n", (unsigned long long)pooled.count,
           (unsigned long long)jobs.tasks_run, same ? "the same as" : "unlike");
    return !same;
}
