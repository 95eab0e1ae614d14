"""ROS's environment variables, as the configuration that rmw_cyclonedds would make of them."""

import logging
import os
from collections.abc import Mapping
from html import escape

from passerby.errors import PasserbyError

_log = logging.getLogger(__name__)
_LAST_DOMAIN = 232  # the next one's ports would pass 65535
_RANGES = ("SUBNET", "LOCALHOST", "OFF", "SYSTEM_DEFAULT")

_ALWAYS = (
    # Types match by name, as in ROS, with Fast DDS (1.15) and Cyclone DDS (1.16).
    "<Compatibility><IgnoreTypeInformation>1.15,1.16</IgnoreTypeInformation></Compatibility>"
    # A camera that starts later may only learn of us from our announcements, so they go on.
    "<Discovery><SPDPInterval>1s</SPDPInterval>"
    "<InitialLocatorPruneDelay>inf</InitialLocatorPruneDelay></Discovery>"
    # An image comes as one burst, and is lost with any packet that finds the buffer full.
    '<Internal><SocketReceiveBufferSize max="16MiB"/>'
    "<MaxSampleSize>128MiB</MaxSampleSize></Internal>"
)
_HERE = "127.0.0.1"
_LOOPBACK = f'<General><Interfaces><NetworkInterface address="{_HERE}"/></Interfaces></General>'
_NO_MULTICAST = "<General><AllowMulticast>false</AllowMulticast></General>"


def domain_id(environment: Mapping[str, str]) -> int:
    text = environment.get("ROS_DOMAIN_ID", "").strip() or "0"
    if not (text.isdecimal() and len(text) < 10 and int(text) <= _LAST_DOMAIN):
        raise PasserbyError(
            f"ROS_DOMAIN_ID is {text!r}. Give the robot's number, from 0 to {_LAST_DOMAIN}."
        )
    return int(text)


def configuration(environment: Mapping[str, str]) -> str:
    """CYCLONEDDS_URI comes last, so that it has the last word."""
    ours = f"<CycloneDDS><Domain>{_ALWAYS}{_reach(environment)}</Domain></CycloneDDS>"
    return f"{ours},{environment.get('CYCLONEDDS_URI', '')}"


def _reach(environment: Mapping[str, str]) -> str:
    domain = domain_id(environment)
    if environment.get("ROS_LOCALHOST_ONLY") == "1":
        return _LOOPBACK + _NO_MULTICAST + _discovery(domain, [_HERE])
    reach = environment.get("ROS_AUTOMATIC_DISCOVERY_RANGE") or "SUBNET"
    peers = [p.strip() for p in environment.get("ROS_STATIC_PEERS", "").split(";") if p.strip()]
    if reach not in _RANGES:
        _log.warning(
            f"ROS_AUTOMATIC_DISCOVERY_RANGE is {reach!r}, which ROS takes as LOCALHOST. "
            f"Give one of {', '.join(_RANGES)}."
        )
    if reach == "SUBNET":
        return _discovery(domain, peers)
    if reach == "SYSTEM_DEFAULT":
        return ""
    if reach == "OFF":  # only participants with equal tags meet
        alone = f"<ParticipantIndex>none</ParticipantIndex><Tag>{os.urandom(8).hex()}</Tag>"
        return f"{_NO_MULTICAST}<Discovery>{alone}</Discovery>"
    return _NO_MULTICAST + _discovery(domain, [_HERE, *peers])


def _discovery(domain: int, peers: list[str]) -> str:
    """Each process on a host takes an index, and each peer is called on every index's port.

    ROS stops at 32, which a busy robot outgrows. More cost nothing unless they cross a network.
    """
    ports_left = 65535 - (7411 + 250 * domain)
    last_index = 32 if set(peers) - {_HERE} else min(119, ports_left // 2)
    listed = "".join(f'<Peer address="{escape(peer)}"/>' for peer in peers)
    return (
        "<Discovery><ParticipantIndex>auto</ParticipantIndex>"
        f"<MaxAutoParticipantIndex>{last_index}</MaxAutoParticipantIndex>"
        f"{f'<Peers>{listed}</Peers>' if peers else ''}</Discovery>"
    )
