// PCL's voxels, normals and FPFH. Prints the CPU seconds for each file of float32 x, y, z.
// Usage: pcl_front_end VOXEL NORMAL_RADIUS FEATURE_RADIUS FILE...
#include <pcl/features/fpfh.h>
#include <pcl/features/normal_3d.h>
#include <pcl/filters/voxel_grid.h>

#include <cstdio>
#include <ctime>
#include <fstream>
#include <string>

using Points = pcl::PointCloud<pcl::PointXYZ>;

int main(int count, char** arguments) {
  const float voxel = std::stof(arguments[1]);
  for (int k = 4; k < count; ++k) {
    auto points = pcl::make_shared<Points>(), voxels = pcl::make_shared<Points>();
    std::ifstream file(arguments[k], std::ios::binary);
    for (float row[3]; file.read(reinterpret_cast<char*>(row), sizeof row);)
      points->emplace_back(row[0], row[1], row[2]);
    const std::clock_t start = std::clock();

    pcl::VoxelGrid<pcl::PointXYZ> grid;
    grid.setInputCloud(points);
    grid.setLeafSize(voxel, voxel, voxel);
    grid.filter(*voxels);

    auto normals = pcl::make_shared<pcl::PointCloud<pcl::Normal>>();
    pcl::NormalEstimation<pcl::PointXYZ, pcl::Normal> estimation;
    estimation.setInputCloud(voxels);
    estimation.setRadiusSearch(std::stod(arguments[2]));
    estimation.compute(*normals);

    pcl::PointCloud<pcl::FPFHSignature33> features;
    pcl::FPFHEstimation<pcl::PointXYZ, pcl::Normal, pcl::FPFHSignature33> fpfh;
    fpfh.setInputCloud(voxels);
    fpfh.setInputNormals(normals);
    fpfh.setRadiusSearch(std::stod(arguments[3]));
    fpfh.compute(features);
    std::printf("%f\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
}
