"""The stepping interface, with which any trainer plays a local or a hosted episode."""

from envgen.export.adapters.stepping import Graded, Reward, Stepper

__all__ = ["Graded", "Reward", "Stepper"]
