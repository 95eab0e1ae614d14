# For a robot whose containers Compose already manages. `passerby deploy` does not need it.
services:
  passerby:
    image: ${PASSERBY_IMAGE:-passerby:latest}
    command: [run, --settings, /etc/passerby/settings.yaml]
    restart: always
    network_mode: ${PASSERBY_NETWORK:-host}  # DDS must see the robot's own interfaces
    environment:  # passed on where they are set, in the shell or in a .env file
      - CYCLONEDDS_URI
      - ROS_AUTOMATIC_DISCOVERY_RANGE
      - ROS_DOMAIN_ID
      - ROS_LOCALHOST_ONLY
      - ROS_STATIC_PEERS
    volumes:
      - ./settings:/etc/passerby:ro
    read_only: true
    tmpfs: ["/tmp:size=16m,mode=1777"]
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    logging:
      driver: json-file
      options: {max-size: 5m, max-file: "2"}
