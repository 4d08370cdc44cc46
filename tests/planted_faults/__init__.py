"""Plugins with one realistic fault each: a blind test of the verification kit.

A model wrote these from the documented interfaces, without reading the checks. Each module lists
its faulty classes in `FAULTY`. The other classes are the sound bases that they share.
"""
