"""A real Kerberized Hadoop on loopback: MIT KDC, HDFS and HiveServer2. See README.md."""

from cluster.cluster import Cluster
from cluster.home import ClusterError, Options

__all__ = ["Cluster", "ClusterError", "Options"]
