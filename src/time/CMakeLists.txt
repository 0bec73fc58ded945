target_sources(motes_core PRIVATE
  catch_up.c clock.c cost_fit.c cost_model.c easing.c fixed_cost.c governor.c pacer.c planner.c
  prices.c scheduler.c smoothing.c)
