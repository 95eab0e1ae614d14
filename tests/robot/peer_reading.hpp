// The node's messages, read field by field as ROS's .msg files lay them out, and printed as JSON.

#include <fastcdr/Cdr.h>

#include <array>
#include <functional>
#include <iomanip>
#include <iostream>
#include <map>

using eprosima::fastcdr::Cdr;
using std::cout;
using std::string;

struct Reading {
    Cdr& cdr;

    template <class T>
    T get() {
        T value;
        cdr >> value;
        return value;
    }
    string text(const string& key) {
        auto value = get<string>();
        cout << std::quoted(key) << ":" << std::quoted(value) << ",";
        return value;
    }
    template <class T>
    void numbers(const string& key, int count) {
        cout << std::quoted(key) << ":[";
        for (int k = 0; k < count; ++k) cout << (k ? "," : "") << +get<T>();
        cout << "],";
    }
    void each(const string& key, const std::function<void()>& fields) {
        cout << std::quoted(key) << ":[";
        for (uint32_t k = 0, count = get<uint32_t>(); k < count; ++k) {
            cout << (k ? ",{" : "{");
            fields();
            cout << "\"index\":" << k << "}";
        }
        cout << "],";
    }
    int32_t header() {
        auto second = get<int32_t>();
        cout << "\"stamp\":[" << second << "," << get<uint32_t>() << "],";
        text("frame_id");
        return second;
    }
    int32_t detections() {
        auto second = header();
        each("detections", [&] {
            header();
            each("results", [&] {
                text("class_id");
                numbers<double>("score", 1);
                numbers<double>("pose", 7);
                get<std::array<double, 36>>();  // covariance
            });
            numbers<double>("center", 7);
            numbers<double>("size", 3);
            text("id");
        });
        return second;
    }
    int32_t markers() {
        int32_t second = 0;
        each("markers", [&] {
            second = header();
            text("ns");
            numbers<int32_t>("id_type_action", 3);
            numbers<double>("pose", 7);
            numbers<double>("scale", 3);
            numbers<float>("color", 4);
            numbers<int32_t>("lifetime", 2);
            get<bool>();  // frame_locked
            each("points", [&] { numbers<double>("xyz", 3); });
            each("colors", [&] { numbers<float>("rgba", 4); });
            text("texture_resource");
            get<int32_t>(), get<uint32_t>(), get<string>();  // the texture's header
            get<string>(), get<std::vector<uint8_t>>();      // its format and data
            each("uv_coordinates", [&] { numbers<float>("uv", 2); });
            text("text");
            text("mesh_resource");
            get<string>(), get<std::vector<uint8_t>>();  // mesh_file
            get<bool>();                                 // mesh_use_embedded_materials
        });
        return second;
    }
    std::map<string, string> diagnostics() {
        std::map<string, string> values;
        header();
        each("status", [&] {
            numbers<uint8_t>("level", 1);
            text("name"), text("message"), text("hardware_id");
            each("values", [&] {
                auto key = text("key");
                values[key] = text("value");
            });
        });
        return values;
    }
};
