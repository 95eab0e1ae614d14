// A camera and a listener on Fast DDS, with the messages laid out by hand from ROS's .msg files.
// It shares no code with passerby.
//
//     peer DOMAIN reliable|best-effort loopback|network < FRAMES
//
// FRAMES is the line "count width height fx fy cx cy n d1 ... dn x y z qx qy qz qw", which ends
// with the lens's pose in base_footprint, and then `count` images of uint16 millimetres. Each
// image is sent until it is answered, and the last until it also has markers and the node says that
// it is working. Every message that comes back is printed as JSON.

#include <fastcdr/Cdr.h>
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#include <fastrtps/utils/IPLocator.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>
#include <functional>
#include <iomanip>
#include <iostream>
#include <thread>

#include "peer_reading.hpp"

using namespace eprosima::fastdds::dds;
using eprosima::fastcdr::FastBuffer;
using eprosima::fastrtps::rtps::SerializedPayload_t;
using Bytes = std::vector<char>;
using Clock = std::chrono::steady_clock;

const int32_t FIRST_SECOND = 1700000000;
const uint32_t NANOSECONDS = 123456789;  // more digits than a double of seconds keeps
const string OPTICAL = "head_optical";
const auto PATIENCE = std::chrono::seconds(60);
const auto RESEND_AFTER = std::chrono::milliseconds(500);

struct Serialized : TopicDataType {
    explicit Serialized(const string& name) {
        setName(name.c_str());
        m_typeSize = 1024;
        m_isGetKeyDefined = false;
    }
    bool serialize(void* data, SerializedPayload_t* payload) override {
        auto& bytes = *static_cast<Bytes*>(data);
        std::copy(bytes.begin(), bytes.end(), payload->data);
        payload->length = bytes.size();
        payload->encapsulation = CDR_LE;
        return true;
    }
    bool deserialize(SerializedPayload_t* payload, void* data) override {
        static_cast<Bytes*>(data)->assign(payload->data, payload->data + payload->length);
        return true;
    }
    std::function<uint32_t()> getSerializedSizeProvider(void* data) override {
        return [data] { return static_cast<Bytes*>(data)->size(); };
    }
    void* createData() override { return new Bytes; }
    void deleteData(void* data) override { delete static_cast<Bytes*>(data); }
    bool getKey(void*, InstanceHandle_t*, bool) override { return false; }
};

struct Node {
    DomainParticipant* participant;

    Node(int domain, bool loopback) {
        DomainParticipantQos qos;
        auto udp = std::make_shared<eprosima::fastdds::rtps::UDPv4TransportDescriptor>();
        if (loopback) {
            udp->interfaceWhiteList.push_back("127.0.0.1");
            eprosima::fastrtps::rtps::Locator_t here;
            eprosima::fastrtps::rtps::IPLocator::setIPv4(here, "127.0.0.1");
            qos.wire_protocol().builtin.initialPeersList.push_back(here);
            qos.wire_protocol().builtin.metatrafficUnicastLocatorList.push_back(here);
        }
        qos.transport().use_builtin_transports = false;
        qos.transport().user_transports.push_back(udp);
        participant = DomainParticipantFactory::get_instance()->create_participant(domain, qos);
    }
    Topic* topic(const string& name, const string& type) {
        TypeSupport(new Serialized(type)).register_type(participant);
        return participant->create_topic("rt" + name, type, TOPIC_QOS_DEFAULT);
    }
    template <class Qos>
    static Qos qos(bool reliable, bool latched) {
        Qos qos;
        qos.reliability().kind = reliable ? RELIABLE_RELIABILITY_QOS : BEST_EFFORT_RELIABILITY_QOS;
        qos.durability().kind = latched ? TRANSIENT_LOCAL_DURABILITY_QOS : VOLATILE_DURABILITY_QOS;
        qos.history().depth = 5;
        qos.endpoint().history_memory_policy =
            eprosima::fastrtps::rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
        qos.data_sharing().off();
        return qos;
    }
    DataWriter* writer(const string& name, const string& type, bool reliable, bool latched) {
        return participant->create_publisher(PUBLISHER_QOS_DEFAULT)
            ->create_datawriter(topic(name, type), qos<DataWriterQos>(reliable, latched));
    }
    DataReader* reader(const string& name, const string& type) {
        return participant->create_subscriber(SUBSCRIBER_QOS_DEFAULT)
            ->create_datareader(topic(name, type), qos<DataReaderQos>(true, false));
    }
};

void send(DataWriter* writer, const std::function<void(Cdr&)>& fill) {
    Bytes bytes(8 << 20);
    FastBuffer buffer(bytes.data(), bytes.size());
    Cdr cdr(buffer, Cdr::LITTLE_ENDIANNESS, Cdr::DDS_CDR);
    cdr.serialize_encapsulation();
    fill(cdr);
    bytes.resize(cdr.getSerializedDataLength());
    writer->write(&bytes);
}

void receive(DataReader* reader, const string& kind, const std::function<void(Reading&)>& read) {
    Bytes bytes;
    SampleInfo info;
    while (reader->take_next_sample(&bytes, &info) == ReturnCode_t::RETCODE_OK) {
        if (!info.valid_data) continue;
        FastBuffer buffer(bytes.data(), bytes.size());
        Cdr cdr(buffer, Cdr::DEFAULT_ENDIAN, Cdr::DDS_CDR);
        cdr.read_encapsulation();
        Reading reading{cdr};
        cout << std::setprecision(17) << "{";
        read(reading);
        cout << "\"unread\":" << bytes.size() - cdr.getSerializedDataLength()
             << ",\"kind\":" << std::quoted(kind) << "}" << std::endl;
    }
}

int main(int, char** arguments) {
    uint32_t count, width, height, coefficients;
    double fx, fy, cx, cy;
    std::cin >> count >> width >> height >> fx >> fy >> cx >> cy >> coefficients;
    std::vector<double> distortion(coefficients);
    std::array<double, 7> pose;
    for (auto& value : distortion) std::cin >> value;
    for (auto& value : pose) std::cin >> value;
    std::cin.ignore();

    Node node(std::stoi(arguments[1]), string(arguments[3]) == "loopback");
    bool reliable = string(arguments[2]) == "reliable";
    auto images = node.writer("/head/depth/image_raw", "sensor_msgs::msg::dds_::Image_", reliable, false);
    auto infos = node.writer("/head/depth/camera_info", "sensor_msgs::msg::dds_::CameraInfo_", reliable, false);
    auto statics = node.writer("/tf_static", "tf2_msgs::msg::dds_::TFMessage_", true, true);
    auto detections = node.reader("/passerby/detections", "vision_msgs::msg::dds_::Detection3DArray_");
    auto markers = node.reader("/passerby/markers", "visualization_msgs::msg::dds_::MarkerArray_");
    auto diagnostics = node.reader("/diagnostics", "diagnostic_msgs::msg::dds_::DiagnosticArray_");

    send(statics, [&](Cdr& cdr) {
        cdr << uint32_t{1} << FIRST_SECOND << uint32_t{0} << string("base_footprint") << OPTICAL << pose;
    });

    std::vector<uint8_t> pixels(2 * width * height);
    auto send_image = [&](int32_t second) {
        send(infos, [&](Cdr& cdr) {
            cdr << second << NANOSECONDS << OPTICAL << height << width;
            cdr << string(coefficients > 5 ? "rational_polynomial" : "plumb_bob") << distortion;
            cdr << std::array<double, 9>{fx, 0, cx, 0, fy, cy, 0, 0, 1};
            cdr << std::array<double, 9>{1, 0, 0, 0, 1, 0, 0, 0, 1};
            cdr << std::array<double, 12>{fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0};
            cdr << std::array<uint32_t, 6>{} << false;  // binning, and the region of interest
        });
        send(images, [&](Cdr& cdr) {
            cdr << second << NANOSECONDS << OPTICAL << height << width << string("16UC1");
            cdr << uint8_t{0} << 2 * width << pixels;
        });
        pixels[0] ^= 1;  // a millimetre in one corner, or repeats would count as a frozen camera
    };

    int32_t answered = 0, drawn = 0;  // the seconds of the latest detections and markers
    std::map<string, string> status;
    auto send_until = [&](int32_t second, const string& what, const std::function<bool()>& done) {
        for (auto due = Clock::now(), deadline = due + PATIENCE; !done();) {
            if (Clock::now() > deadline) {
                std::cerr << "image " << second - FIRST_SECOND << ": no " << what << std::endl;
                std::_Exit(1);
            }
            if (Clock::now() >= due) {
                send_image(second);
                due = Clock::now() + RESEND_AFTER;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
            receive(detections, "detections", [&](Reading& r) { answered = r.detections(); });
            receive(markers, "markers", [&](Reading& r) { drawn = r.markers(); });
            receive(diagnostics, "diagnostics", [&](Reading& r) { status = r.diagnostics(); });
        }
    };

    int32_t second = FIRST_SECOND - 1;
    for (uint32_t index = 0; index < count; ++index) {
        std::cin.read(reinterpret_cast<char*>(pixels.data()), pixels.size());
        if (index == 0) {  // until TF has reached it, the node fits the floor, and answers differ a little
            send_until(second, "mount from TF", [&] { return status["mount"].find("(tf)") != string::npos; });
        }
        send_until(++second, "detections", [&] { return answered == second; });
    }
    status.clear();
    send_until(second, "markers, or not working", [&] {
        return drawn == second && status["state"] == "working";
    });
    node.participant->delete_contained_entities();
    DomainParticipantFactory::get_instance()->delete_participant(node.participant);
}
