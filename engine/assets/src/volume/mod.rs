//! Animated smoke and fire: the `.pvol` format, and its conversion from OpenVDB.
