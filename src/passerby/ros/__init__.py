"""ROS messages to readings and back, for bags and the live node alike. There is no DDS here."""
