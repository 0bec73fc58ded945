/* The whole of the simulation library, motes::motes. */
#ifndef MOTES_MOTES_H
#define MOTES_MOTES_H

#include <motes/animation.h>
#include <motes/base.h>
#include <motes/collider.h>
#include <motes/contacts.h>
#include <motes/cpu.h>
#include <motes/crowd.h>
#include <motes/easing.h>
#include <motes/effect.h>
#include <motes/emitter.h>
#include <motes/events.h>
#include <motes/export.h>
#include <motes/force.h>
#include <motes/geometry.h>
#include <motes/links.h>
#include <motes/material.h>
#include <motes/navigation.h>
#include <motes/neighbors.h>
#include <motes/particles.h>
#include <motes/profile.h>
#include <motes/replay.h>
#include <motes/rules.h>
#include <motes/scheduler.h>
#include <motes/snapshot.h>
#include <motes/trajectory.h>
#include <motes/world.h>

#endif
