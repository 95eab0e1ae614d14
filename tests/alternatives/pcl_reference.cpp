// Reads float32 rows of a point and its normal, and writes PCL's descriptors as float32.
// Usage: pcl_reference shot RADIUS | pcl_reference vfh CAMERA_HEIGHT
#include <pcl/features/shot.h>
#include <pcl/features/vfh.h>
#include <pcl/point_types.h>

#include <cstdio>
#include <string>

int main(int, char** arguments) {
  auto points = pcl::make_shared<pcl::PointCloud<pcl::PointXYZ>>();
  auto normals = pcl::make_shared<pcl::PointCloud<pcl::Normal>>();
  for (float row[6]; std::fread(row, sizeof row, 1, stdin) == 1;) {
    points->emplace_back(row[0], row[1], row[2]);
    normals->emplace_back(row[3], row[4], row[5]);
  }
  if (std::string(arguments[1]) == "shot") {
    pcl::SHOTEstimation<pcl::PointXYZ, pcl::Normal, pcl::SHOT352> shot;
    pcl::PointCloud<pcl::SHOT352> result;
    shot.setInputCloud(points);
    shot.setInputNormals(normals);
    shot.setRadiusSearch(std::stod(arguments[2]));
    shot.compute(result);
    for (const auto& point : result) std::fwrite(point.descriptor, sizeof(float), 352, stdout);
  } else {
    pcl::VFHEstimation<pcl::PointXYZ, pcl::Normal, pcl::VFHSignature308> vfh;
    pcl::PointCloud<pcl::VFHSignature308> result;
    vfh.setInputCloud(points);
    vfh.setInputNormals(normals);
    vfh.setViewPoint(0, 0, std::stof(arguments[2]));
    // Left to itself, PCL counts the centroid's fourth coordinate in the distance to the camera.
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    for (const auto& point : *points) sum += point.getVector3fMap().cast<double>();
    vfh.setCentroidToUse((sum / points->size()).cast<float>());
    vfh.setUseGivenCentroid(true);
    vfh.compute(result);
    std::fwrite(result[0].histogram, sizeof(float), 308, stdout);
  }
}
