# What IBM's operators and native functions are built against. `weir` finds it in lib/weir-compat,
# which also serves as STREAMS_INSTALL.

set(compat_folder ${PROJECT_BINARY_DIR}/lib/weir-compat)
file(MAKE_DIRECTORY ${compat_folder}/paths)
foreach(part bin include perl)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${part} ${compat_folder}/${part} SYMBOLIC)
endforeach()

# It leads nowhere until Boost is installed.
file(CREATE_LINK /usr/include/boost ${compat_folder}/paths/streams_boost SYMBOLIC)
file(CONFIGURE OUTPUT ${compat_folder}/paths/boost/config/user.hpp CONTENT [[
#include "weir/compat/boost_names.h"
#if __has_include_next(<boost/config/user.hpp>)
#include_next <boost/config/user.hpp>
#endif
]])

foreach(name array functional memory tuple unordered_map unordered_set)
  file(CONFIGURE OUTPUT ${compat_folder}/paths/tr1/${name} CONTENT "#include \"weir/compat/tr1.h\"\n")
endforeach()

foreach(name UTILS/CV UTILS/DistilleryException UTILS/HashMapHelpers UTILS/Mutex UTILS/RWMutex
        UTILS/SpinLock UTILS/Thread TRC/DistilleryDebug)
  file(CONFIGURE OUTPUT ${compat_folder}/paths/${name}.h CONTENT "#include \"weir/compat/all.h\"\n")
endforeach()

function(ibm_headers folder)
  foreach(name ${ARGN})
    file(CONFIGURE OUTPUT ${compat_folder}/paths/SPL/Runtime/${folder}/${name}.h
         CONTENT "#include \"weir/compat/all.h\"\n")
  endforeach()
endfunction()

ibm_headers(Common ApplicationRuntimeMessage Metric Prediction RuntimeDebug RuntimeDebugAspect
            RuntimeException)
ibm_headers(Function CollectionFunctions FileFunctions MathFunctions SPLCast SPLFunctions
            StringFunctions TimeFunctions UtilFunctions)
ibm_headers(Operator Operator OperatorContext OperatorMetrics OptionalContext ParameterValue)
ibm_headers(Operator/Port AutoPortMutex OperatorInputPort OperatorOutputPort OperatorPort
            Punctuation)
ibm_headers(Operator/State Checkpoint CheckpointContext CheckpointHelpers ConsistentRegionContext
            DataStoreException IncrDeque IncrUnorderedMap StateHandler)
ibm_headers(ProcessingElement PE ProcessingElement)
ibm_headers(Serialization ByteBuffer ByteBufferHelpers NativeByteBuffer NativeByteBufferHelpers
            NetworkByteBuffer NetworkByteBufferHelpers VirtualByteBuffer)
ibm_headers(Type BList BMap BSet BString BaseList BaseMap BaseOptional BaseSet Blob Collection
            CollectionType Complex Decimal Enum Float Integer List ListIterator Map MapIterator
            MappedOperators Optional PrimitiveType SPLType Set SetIterator String Timestamp Tuple
            TupleIterator TupleType UString ValueHandle Xml)
ibm_headers(Type/Meta BaseType Type)
ibm_headers(Utility BackoffSpinner CV FormattableMessage LogTraceMessage MessageFormatter Mutex
            RWMutex RuntimeUtility SpinLock Thread TimeUtils Visibility)
ibm_headers(Window CountWindowPolicy DeltaWindowPolicy PartitionAgePartitionEvictionPolicy
            PartitionCountPartitionEvictionPolicy PartitionEviction PartitionEvictionPolicy
            PunctWindowPolicy SlidingWindow TimeWindowPolicy TumblingWindow TumblingWindowSummarizer
            TupleCountPartitionEvictionPolicy Window WindowCommon WindowEvent WindowPolicy
            WindowPolicyCommon)

file(GLOB sources CONFIGURE_DEPENDS src/*.cc)
add_library(weir_compat STATIC ${sources})
target_include_directories(weir_compat PUBLIC include PRIVATE ../src)
target_link_libraries(weir_compat PUBLIC weir_spl)
target_compile_options(weir_compat PUBLIC -Wno-deprecated-declarations)
set_target_properties(weir_compat PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${compat_folder})
weir_compile_by_folder(weir_compat)
add_dependencies(weir-cli weir_compat)
