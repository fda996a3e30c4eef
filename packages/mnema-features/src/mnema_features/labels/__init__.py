"""Labels that two branches both used: pointing the clash out, and settling it."""
